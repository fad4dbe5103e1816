import * as Effect from "effect/Effect";
import { WriteFailed } from "../../schema/errors.js";
import { decodeLossily, decodeText, parseJsonc, salvage } from "../../schema/files.js";
import { isMemory, limits, type Memory } from "../../schema/memory.js";
import { parseJson } from "../../schema/text/json.js";
import { counted } from "../../schema/text/text.js";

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
  // Nanocoder would erase a memory whose session id is null.
  const { sourceSessionId: _, ...rest } = spelt;
  return rest;
};

export const parseStore = (bytes: Uint8Array): ParsedStore => {
  const exact = decodeText(bytes);
  const text = exact ?? decodeLossily(bytes);
  const strict = text.trim() === "" ? [] : parseJson(text);
  const value = strict ?? parseJsonc(text);
  const found = Array.isArray(value) ? value.filter(isMemory) : salvage(text, isMemory);
  const memories = found.filter(({ content }) => exact !== undefined || !content.includes("\ufffd")).map(tidy);
  const recovered = `(${counted(memories.length)} recovered)`;
  const invalidCount = Array.isArray(value) ? value.length - found.length : 0;
  const faults: ReadonlyArray<readonly [boolean, string]> = [
    [exact === undefined, `it is not UTF-8 ${recovered}`],
    [value === undefined, `it is not valid JSON ${recovered}`],
    [!Array.isArray(value), `it is not a JSON array ${recovered}`],
    [
      invalidCount > 0,
      `it holds ${counted(invalidCount, "invalid entry", "invalid entries")} (a memory needs id, content, category and timestamp as text)`,
    ],
  ];
  const fault = faults.find(([applies]) => applies)?.[1];
  return { memories, damage: fault && `is damaged: ${fault}`, lossless: fault === undefined && strict !== undefined };
};

export const encodeStore = (path: string, memories: ReadonlyArray<Memory>): Effect.Effect<Uint8Array, WriteFailed> =>
  Effect.try({
    try: () => Buffer.from(JSON.stringify(memories, null, 2)),
    catch: () => new WriteFailed({ path, reason: "a memory is nested too deeply. Delete that memory." }),
  }).pipe(
    Effect.filterOrFail(
      (bytes) => bytes.length <= limits.fileBytes,
      () => new WriteFailed({ path, reason: "it would be over 64 MB. Delete some memories first." }),
    ),
  );
