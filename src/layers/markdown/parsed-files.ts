import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import { decodeLossily, decodeText } from "../../schema/files.js";
import { oldTeamFile, type ParsedMarkdown } from "../../schema/memory/markdown.js";
import { hashOf } from "../../schema/text/hash.js";
import { type Fields, fieldsOf, hasText, parseJson } from "../../schema/text/json.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { readTextOrEmpty } from "../platform/files.js";
import type { Placement } from "./parse.js";

/** Loaded on first use, so that a hook whose files are unchanged does not wait for a Markdown parser. */
export const loadParser: Effect.Effect<typeof import("./parser.js")> = Effect.promise(() => import("./parser.js"));

export interface ParsedFile extends ParsedMarkdown {
  readonly hash: string;
}

/** Raise this when the parser comes to read any text differently. */
const cacheVersion = 1;

/** Entries that this process did not use may be another worktree's, or another agent's. */
const maxUnused = 50;

const isParsedFile = (value: unknown): value is ParsedFile =>
  hasText(value, "hash", "trigger", "oldHashes") &&
  [value.globs, value.memories, value.problems, value.imports, value.links].every(Array.isArray);

export interface ParsedFiles {
  readonly parse: (bytes: Uint8Array, place: Placement) => Effect.Effect<ParsedFile>;
  /** Keeps what was parsed for the next process, if our data folder exists. */
  readonly save: Effect.Effect<void>;
}

/** Parses a file only when its bytes are new. An entry counts only for the bytes that it was made from, so it cannot go stale. */
export const makeParsedFiles: Effect.Effect<ParsedFiles, never, FileSystem | RepoIdentity> = Effect.gen(function* () {
  const fs = yield* FileSystem;
  const identity = yield* RepoIdentity;
  const location = Effect.map(identity.project, ({ file }) => `${file}.parsed`);
  const used = new Map<string, ParsedFile>();
  let stored: Fields | undefined;
  let isChanged = false;

  const readStored = Effect.gen(function* () {
    const { version, files } = fieldsOf(parseJson(yield* readTextOrEmpty(fs, yield* location)));
    return version === cacheVersion ? fieldsOf(files) : {};
  }).pipe(Effect.orElseSucceed((): Fields => ({})));

  const parseAnew = Effect.fnUntraced(function* (bytes: Uint8Array, place: Placement) {
    const { parseMarkdown, parseOldFile } = yield* loadParser;
    const text = decodeLossily(bytes);
    isChanged = true;
    return place.file === oldTeamFile
      ? parseOldFile(text)
      : parseMarkdown(text, { ...place, isDamaged: decodeText(bytes) === undefined });
  });

  return {
    parse: Effect.fnUntraced(function* (bytes, place) {
      stored ??= yield* readStored;
      const key = [place.file, place.folder, ...(place.globs ?? [])].join("\n").trimEnd();
      const hash = hashOf(bytes);
      const known = used.get(key) ?? stored[key];
      const parsed = isParsedFile(known) && known.hash === hash ? known : { ...(yield* parseAnew(bytes, place)), hash };
      used.set(key, parsed);
      return parsed;
    }),
    save: Effect.gen(function* () {
      if (!isChanged) return;
      isChanged = false;
      const unused = Object.entries(stored ?? {}).filter(([key]) => !used.has(key));
      const files = Object.fromEntries([...unused.slice(-maxUnused), ...used]);
      yield* fs.writeFileString(yield* location, JSON.stringify({ version: cacheVersion, files }), { mode: 0o600 });
    }).pipe(Effect.ignore),
  };
});
