import { basename, dirname, join } from "node:path";
import type { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import { decodeLossily, salvage } from "../../schema/files.js";
import { isMemory, type Memory, purgedPlaceholder } from "../../schema/memory.js";
import { parseJson, textOf } from "../../schema/text/json.js";
import { comparable, escapeRegExp } from "../../schema/text/text.js";
import type { Lease } from "../../services/FileLock.js";
import { replaceFile } from "../platform/atomic-file.js";
import { ifPresent, readBytes, writeFailed } from "../platform/files.js";
import type { SideFileError } from "./trash.js";
import { logOf, purgedLog } from "./use-log.js";

const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "") || text;

/** This many leading characters identify a text in a snippet or a truncated copy. */
const prefixLength = 16;

/** A JSON string, whose closing quote may be missing. */
const stringLiteral = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/g;

const decoded = (literal: string): string => textOf(parseJson(literal) ?? parseJson(`${literal}"`)) || literal;

/** Whether a JSON file quotes one of the memories, even in part or in another case. */
const quotesAny = (json: string, memories: ReadonlyArray<Memory>): boolean => {
  const texts = (json.match(stringLiteral) ?? []).map((literal) => letters(decoded(literal)));
  const prefixes = memories.map((memory) => letters(memory.content).slice(0, prefixLength));
  return prefixes.some((start) => texts.some((text) => text.includes(start)));
};

/** Blanks the memories' text, and that of their other versions, in a copy of a damaged file. The rest stays. */
const scrub = (json: string, memories: ReadonlyArray<Memory>): string => {
  const ids = new Set(memories.map(({ id }) => id));
  const versions = salvage(json, isMemory).filter(({ id }) => ids.has(id));
  const contents = [...memories, ...versions].map(({ content }) => content).filter((content) => content !== "");
  // Where a copy is in another encoding, only its ASCII can be compared.
  const key = (text: string): string => (text.includes("\ufffd") ? text.replace(/[^ -~]/g, "") : comparable(text));
  const whole = new Set(contents.flatMap((content) => [key(content), key(`${content}\ufffd`)]).filter(Boolean));
  const isPurged = (literal: string): boolean => {
    const text = decoded(literal);
    const isCut = !literal.endsWith('"') || text.length >= prefixLength;
    return whole.has(key(text)) || (isCut && contents.some((content) => content.startsWith(text)));
  };
  // A missing quote breaks the parsing of strings, so the JSON-escaped text is also replaced directly.
  return contents
    .map((content) => JSON.stringify(content).slice(1, -1))
    .reduce(
      (rest, text) =>
        rest.replaceAll(
          text.length >= prefixLength ? text : new RegExp(`(?<!\\w)${escapeRegExp(text)}(?!\\w)`, "g"),
          purgedPlaceholder,
        ),
      json.replace(stringLiteral, (literal) => (isPurged(literal) ? `"${purgedPlaceholder}"` : literal)),
    );
};

/** Takes purged text out of damaged copies, proposal lists, the inbox, the log and the parsed Markdown. */
export const purgeSideFiles = Effect.fnUntraced(function* (
  fs: FileSystem,
  lease: Lease,
  store: string,
  purged: ReadonlyArray<Memory> | "everything",
): Effect.fn.Return<void, SideFileError> {
  const names = yield* Effect.mapError(fs.readDirectory(dirname(store)), writeFailed(store));
  const holdsText = /\.(?:damaged-\w+|proposals(?:-\w+)?|inbox|log|parsed)$/;
  for (const name of names.filter((name) => name.startsWith(`${basename(store)}.`) && holdsText.test(name))) {
    const path = join(dirname(store), name);
    const remove = Effect.zipRight(lease.confirm, Effect.mapError(ifPresent(fs.remove(path)), writeFailed(path)));
    if (purged === "everything" || name.endsWith(".parsed")) {
      yield* remove;
      continue;
    }
    const bytes = yield* Effect.orElseSucceed(readBytes(fs, path), () => undefined);
    const text = bytes && decodeLossily(bytes);
    // An unreadable file cannot be searched.
    if (text === undefined) yield* remove;
    else if (name.includes(".proposals")) {
      // A proposal list is removed whole, because it is numbered and its evidence quotes nearby sentences.
      if (quotesAny(text, purged)) yield* remove;
    } else {
      const scrubbed = path === logOf(store) ? yield* purgedLog(text, purged) : scrub(text, purged);
      if (scrubbed !== text) yield* replaceFile(fs, lease, path, scrubbed);
    }
  }
});
