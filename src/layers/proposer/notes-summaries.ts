import * as Effect from "effect/Effect";
import { everyTrigger, type RuleTrigger } from "../../schema/agents/loaded-notes.js";
import type { GitUnavailable } from "../../schema/errors.js";
import { decodeLossily } from "../../schema/text/encoding.js";
import { fieldsOf, itemsOf, parseJson, textOf } from "../../schema/text/json.js";
import { ForAgent } from "../../services/Notes.js";
import { Files } from "../../services/Platform.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { readTextOrEmpty } from "../platform/files.js";
import { nodeHashOf } from "../platform/hash.js";

/** What recall needs to know of a notes file. It holds none of its statements. */
export interface NotesSummary {
  readonly trigger: RuleTrigger;
  /** As written. */
  readonly imports: ReadonlyArray<string>;
  /** Of each line, and of each statement without its headings. */
  readonly hashes: ReadonlySet<string>;
}

/** Loaded on first use, so that a host that only recalls does not wait for a Markdown parser. */
export const loadNotesScanner = Effect.promise(() => import("./notes/scan-notes.js"));

/** Raise this when the parser comes to read any notes differently. */
const cacheVersion = 1;
const maxCached = 300;

const decodeCache = (text: string): ReadonlyArray<readonly [string, NotesSummary]> => {
  const { version, files } = fieldsOf(parseJson(text));
  return Object.entries(version === cacheVersion ? fieldsOf(files) : {}).map(([key, summary]) => {
    const { trigger, imports, hashes } = fieldsOf(summary);
    return [
      key,
      {
        trigger: everyTrigger.find((one) => one === trigger) ?? "unscoped",
        imports: itemsOf(imports).map(textOf),
        hashes: new Set(itemsOf(hashes).map(textOf)),
      },
    ];
  });
};

const encodeCache = (cache: ReadonlyMap<string, NotesSummary>): string => {
  const files = [...cache].map(([key, summary]) => [key, { ...summary, hashes: [...summary.hashes] }]);
  return JSON.stringify({ version: cacheVersion, files: Object.fromEntries(files) });
};

/** A hook keeps its summaries on disk, so that the next one need not parse unchanged notes. Others only read that file. */
export const makeSummarizer: Effect.Effect<
  (bytes: Uint8Array) => Effect.Effect<NotesSummary, GitUnavailable>,
  never,
  Files | RepoIdentity
> = Effect.map(Effect.all([Files, RepoIdentity]), ([fs, identity]) => {
  const keys = new WeakMap<Uint8Array, string>();
  let cache: Map<string, NotesSummary> | undefined;
  return Effect.fnUntraced(function* (bytes) {
    const key = keys.get(bytes) ?? `#${nodeHashOf(bytes)}`;
    keys.set(bytes, key);
    const path = `${(yield* identity.project).file}.notes`;
    cache ??= new Map(decodeCache(yield* readTextOrEmpty(fs, path)));
    const known = cache.get(key);
    if (known) return known;
    const summary = (yield* loadNotesScanner).summarizeNotes(decodeLossily(bytes));
    cache = new Map([...cache.set(key, summary)].slice(-maxCached));
    if (yield* ForAgent) yield* Effect.ignore(fs.writeFileString(path, encodeCache(cache), { mode: 0o600 }));
    return summary;
  }, Effect.uninterruptible);
});
