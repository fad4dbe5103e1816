import type { Message } from "../../../schema/proposals.js";
import { cannedReply } from "../../../schema/recall/data/noise.js";
import { isCommandLine, typedText, withoutOurBlock } from "../../../schema/recall/typed-text.js";
import { type Fields, fieldsOf, itemsOf, textOf } from "../../../schema/text/json.js";

export interface TranscriptEntry {
  readonly id?: string | undefined;
  /** Absent for a record that is kept only because others refer to it. */
  readonly role?: Message["role"] | undefined;
  readonly text: string;
  readonly hasToolCall?: boolean | undefined;
  /** Consecutive entries with the same value are one reply. If it is set at all, a tool call without text joins the previous reply. */
  readonly reply?: string | undefined;
  /** Used only when every entry of the transcript is a fallback. */
  readonly fallback?: boolean | undefined;
}

const maxEntries = 10_000;
const maxText = 200_000;
const maxTotalText = 25 * maxText;

/** The latest part of a conversation, bounded in size, with the transcript's edits and rewinds applied. */
export class History {
  #slots: Array<{ entry: TranscriptEntry }> = [];
  #byId = new Map<string | undefined, { entry: TranscriptEntry }>();
  #addedText = 0;

  get(id: string): TranscriptEntry | undefined {
    return this.#byId.get(id)?.entry;
  }

  get last(): TranscriptEntry | undefined {
    return this.#slots.findLast(({ entry }) => entry.role !== undefined && !entry.fallback)?.entry;
  }

  /** Adds an entry, or replaces the one with its id. */
  put(original: TranscriptEntry): void {
    // A slice would keep the whole of a huge string alive.
    const entry =
      original.text.length > maxText
        ? { ...original, text: structuredClone(original.text.slice(0, maxText)) }
        : original;
    const slot = this.#byId.get(entry.id) ?? { entry };
    if (slot.entry === entry) this.#slots.push(slot);
    slot.entry = entry;
    if (entry.id) this.#byId.set(entry.id, slot);
    this.#addedText += entry.text.length;
    if (this.#slots.length > 2 * maxEntries || this.#addedText > maxTotalText / 4) this.#forgetOldest();
  }

  remove(id: string): void {
    const slot = this.#byId.get(id);
    if (slot) slot.entry = { text: "" };
    this.#byId.delete(id);
  }

  /** Removes entries from the end, up to and including the first that `isLast` accepts. */
  unwind(isLast: (entry: TranscriptEntry) => boolean): void {
    for (let slot = this.#slots.pop(); slot; slot = this.#slots.pop()) {
      this.#byId.delete(slot.entry.id);
      if (isLast(slot.entry)) return;
    }
  }

  /** Removes the entries after `entry`. */
  rewindTo(entry: TranscriptEntry): void {
    this.unwind((other) => other === entry);
    this.put(entry);
  }

  #forgetOldest(): void {
    let total = 0;
    const lastTooOld = this.#slots.findLastIndex(({ entry }) => {
      total += entry.text.length;
      return total > maxTotalText;
    });
    const forgotten = this.#slots.splice(0, Math.max(lastTooOld + 1, this.#slots.length - maxEntries));
    for (const { entry } of forgotten) this.#byId.delete(entry.id);
    this.#addedText = 0;
  }

  messages(): ReadonlyArray<Message> {
    const useFallback = this.last === undefined;
    const messages: Array<Message> = [];
    let lastReply: string | undefined;
    for (const { role, text, hasToolCall, reply, fallback } of this.#slots.map(({ entry }) => entry)) {
      if (role === undefined || (fallback && !useFallback)) continue;
      const content = role === "user" ? typedText(text) : withoutOurBlock(text).trim();
      if ((content === "" && !hasToolCall) || (role === "user" ? isCommandLine(content) : cannedReply.test(content)))
        continue;
      const continues = reply !== undefined && (content === "" || (reply !== "" && reply === lastReply));
      const start = continues && role === "assistant" && messages.at(-1)?.role === role ? messages.pop() : undefined;
      messages.push({
        role,
        content: start?.content && content ? `${start.content}\n\n${content}` : start?.content || content,
        ...(hasToolCall || start?.hasToolCall ? { hasToolCall: true } : {}),
      });
      lastReply = reply;
    }
    return messages;
  }
}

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
