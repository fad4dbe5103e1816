import { parseJson } from "../schema/json.js";
import { isMemory, type Memory } from "../schema/memory.js";
import { decodeText } from "./encoding.js";
import { parseLenient, salvage } from "./lenient-json.js";
import { counted } from "./text.js";

export interface ParsedStore {
  readonly memories: ReadonlyArray<Memory>;
  /** What is wrong with the file, as the rest of a sentence about it. */
  readonly damage: string | undefined;
  /** False when writing the memories back would drop something, if only a comment. */
  readonly lossless: boolean;
}

const misspelt = new Map([
  ["bugfix", "bugFix"],
  ["codingstyle", "codingStyle"],
]);

const tidy = (memory: Memory): Memory => {
  const category = misspelt.get(memory.category);
  const spelt = category === undefined ? memory : { ...memory, category };
  if (spelt.sourceSessionId !== null) return spelt;
  // Nanocoder would erase a record whose session id is null.
  const { sourceSessionId: _, ...rest } = spelt;
  return rest;
};

export const parseStore = (bytes: Uint8Array): ParsedStore => {
  const { text, exact } = decodeText(bytes);
  const strict = text.trim() === "" ? [] : parseJson(text);
  const value = strict ?? parseLenient(text);
  if (!Array.isArray(value)) {
    const memories = salvage(text, isMemory).map(tidy);
    const fault = value === undefined ? "is damaged: it is not valid JSON" : "is damaged: it is not a JSON array";
    return { memories, damage: `${fault} (${counted(memories.length)} recovered)`, lossless: false };
  }
  const memories = value.filter(isMemory).map(tidy);
  const odd = value.length - memories.length;
  const damage =
    odd > 0
      ? `is damaged: it holds ${counted(odd, "invalid entry", "invalid entries")} (a memory needs id, content, category and timestamp as text)`
      : exact
        ? undefined
        : "is not valid UTF-8, so some characters may be wrong";
  return { memories, damage, lossless: damage === undefined && strict !== undefined };
};
