import { type Fields, fieldsOf, itemsOf, textOf } from "../../schema/json.js";
import type { Message } from "../../schema/proposals.js";
import { type Entry, History } from "./history.js";
import { typedText } from "./typed-text.js";

/** Applies a record to the history. False when the record is not of this format. */
type Format = (record: Fields, history: History) => boolean;

const roles = new Map<unknown, Message["role"]>([
  ["user", "user"],
  ["assistant", "assistant"],
  ["gemini", "assistant"],
]);

/** Content as a string, or as the parts of OpenAI, Anthropic or Gemini. */
const read = (role: unknown, content: unknown): Entry => {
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
const chat: Format = ({ role, content, tool_calls, function_call, hasToolCall }, history) => {
  if (typeof role !== "string") return false;
  const entry = read(role, content);
  const calls = itemsOf(tool_calls).length > 0 || Boolean(function_call) || hasToolCall === true;
  if (entry.role) history.put({ ...entry, hasToolCall: entry.hasToolCall || calls });
  return true;
};

const claudeCode: Format = (record, history) => {
  const { type, uuid, parentUuid, message, attachment, isSidechain, isMeta, isCompactSummary } = record;
  if (typeof type !== "string" || (uuid === undefined && fieldsOf(message).role === undefined)) {
    return record.leafUuid !== undefined || (type !== undefined && record.sessionId !== undefined);
  }
  if (isSidechain === true) return true;
  const id = textOf(uuid) || undefined;
  const queued = fieldsOf(attachment).type === "queued_command";
  const { content, id: reply } = fieldsOf(message);
  const entry =
    isMeta || isCompactSummary
      ? { text: "" }
      : queued
        ? read("user", fieldsOf(attachment).prompt)
        : read(type, content);
  // A prompt that follows an earlier record is a rewind: what came after that record is a dead branch.
  const parent = history.get(textOf(parentUuid));
  if (parent && type === "user" && history.get(id ?? "") === undefined && typedText(entry.text) !== "") {
    history.unwind((other) => other === parent);
    history.put(parent);
  }
  history.put({ ...entry, id, reply: textOf(reply) });
  return true;
};

const codexItem = (item: Fields, history: History): void => {
  const { type, role, content } = item;
  if (/^\w+_call$/.test(textOf(type))) history.put({ role: "assistant", text: "", hasToolCall: true, reply: "" });
  if (type !== "message" || !roles.has(role)) return;
  const kinds = itemsOf(fieldsOf(item.internal_chat_message_metadata_passthrough).content_item_kinds);
  const typed =
    role === "user" && kinds.length > 0 ? itemsOf(content).filter((_, at) => kinds[at] === "user.text") : content;
  history.put(read(role, typed));
};

const codex: Format = ({ type, payload }, history) => {
  if (typeof type !== "string" || payload === undefined) return false;
  const item = fieldsOf(payload);
  const text = textOf(item.message);
  if (type === "response_item") codexItem(item, history);
  // Older files have only these events. Newer ones repeat each message in them.
  else if (item.type === "user_message") history.put({ role: "user", text, fallback: true });
  else if (item.type === "agent_message") history.put({ role: "assistant", text, fallback: true });
  else if (item.type === "thread_rolled_back") {
    let turns = Number(item.num_turns) || 1;
    history.unwind((entry) => entry.role === "user" && !entry.fallback && typedText(entry.text) !== "" && --turns <= 0);
  } else if (type === "compacted") {
    // The summary was also recorded as the reply just before.
    const { last } = history;
    if (last?.role === "assistant" && last.text !== "" && text.includes(last.text))
      history.unwind((entry) => entry === last);
  }
  return true;
};

const geminiMessage = ({ id, type, content, displayContent, toolCalls }: Fields, history: History): void => {
  const entry = read(type, displayContent ?? content);
  history.put({ ...entry, id: textOf(id), hasToolCall: entry.hasToolCall || itemsOf(toolCalls).length > 0, reply: "" });
};

const geminiPatch = (patch: Fields, history: History): void => {
  for (const { id, content } of [patch, ...itemsOf(patch.updates).map(fieldsOf)]) {
    const entry = history.get(textOf(id));
    if (entry === undefined || content === undefined) continue;
    const { text, hasToolCall } = read(entry.role, content);
    history.put({ ...entry, text, hasToolCall: hasToolCall || entry.hasToolCall });
  }
  for (const id of itemsOf(patch.removeIds)) history.remove(textOf(id));
  for (const id of itemsOf(patch.orderIds).map(textOf)) {
    const entry = history.get(id);
    history.remove(id);
    if (entry) history.put(entry);
  }
};

const gemini: Format = (record, history) => {
  const { id, type, content, $patch, $set, $rewindTo, projectHash } = record;
  const { messages } = fieldsOf($set);
  if (typeof id === "string" && typeof type === "string" && content !== undefined) geminiMessage(record, history);
  else if ($patch !== undefined) geminiPatch(fieldsOf($patch), history);
  else if (history.get(textOf($rewindTo))) history.unwind((entry) => entry.id === $rewindTo);
  else if (Array.isArray(messages)) {
    history.unwind(() => false);
    for (const message of messages) geminiMessage(fieldsOf(message), history);
  } else return projectHash !== undefined;
  return true;
};

/** Each record is told by its own shape, so one of an unknown type is simply passed over. */
export const applyRecord = (record: unknown, history: History): boolean =>
  [chat, codex, claudeCode, gemini].some((format) => format(fieldsOf(record), history));

/** A host's own messages, reduced to what was typed and said. */
export const toMessages = (records: ReadonlyArray<unknown>): ReadonlyArray<Message> => {
  const history = new History();
  for (const record of records) applyRecord(record, history);
  return history.messages();
};
