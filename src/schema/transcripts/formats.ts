import type { Message } from "../proposals/proposals.js";
import { type Fields, fieldsOf, itemsOf, textOf } from "../text/json.js";
import type { History, TranscriptEntry } from "./history.js";
import { typedText } from "./typed-text.js";

/** Applies a record to the history. False when the record is not of this format. */
export type Format = (record: Fields, history: History) => boolean;

export const roles = new Map<unknown, Message["role"]>([
  ["user", "user"],
  ["assistant", "assistant"],
  ["gemini", "assistant"],
]);

/** Content as a string, or as the parts of OpenAI, Anthropic or Gemini. */
export const entryOf = (role: unknown, content: unknown): TranscriptEntry => {
  const parts = (Array.isArray(content) ? content : [content]).map((part) =>
    typeof part === "string" ? { text: part } : fieldsOf(part),
  );
  const spoken = parts
    .filter(({ type = "text", thought }) => textOf(type).endsWith("text") && thought !== true)
    .map(({ text }) => textOf(text));
  return {
    role: roles.get(role),
    text: (role === "user" && spoken.length > 1 ? spoken.map(typedText) : spoken).filter(Boolean).join("\n\n"),
    hasToolCall:
      role !== "user" && parts.some(({ type, functionCall }) => type === "tool_use" || functionCall !== undefined),
  };
};

/** Nanocoder's sessions, and plain OpenAI or Anthropic messages. */
export const chat: Format = ({ role, content, tool_calls, function_call, hasToolCall, message }, history) => {
  if (typeof role !== "string" || (content === undefined && message !== undefined)) return false;
  const entry = entryOf(role, content);
  const calls = itemsOf(tool_calls).length > 0 || Boolean(function_call) || hasToolCall === true;
  if (entry.role) history.put({ ...entry, hasToolCall: entry.hasToolCall || calls });
  return true;
};
