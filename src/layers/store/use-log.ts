import { FileSystem } from "@effect/platform/FileSystem";
import * as Arr from "effect/Array";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { codecs } from "../../schema/codec.js";
import { sourceOf } from "../../schema/memory/markdown.js";
import { type OwnPoolKind, poolKindOf } from "../../schema/memory/pools.js";
import { limits, type Memory } from "../../schema/memory.js";
import type { LogEntry } from "../../schema/outcomes.js";
import { maxQuoteLength, textHash } from "../../schema/recall/sent.js";
import { textOf } from "../../schema/text/json.js";
import { compareText, truncate } from "../../schema/text/text.js";
import type { Machine } from "../../services/Platform.js";
import type { UseLog } from "../../services/Pools.js";
import type { RepoIdentity } from "../../services/RepoIdentity.js";
import { appendLine, readTextOrEmpty } from "../platform/files.js";
import { poolFiles } from "./side-file.js";

const maxBytes = 2 ** 20;

export const logOf = (store: string): string => `${store}.log`;

const asLines = (entries: ReadonlyArray<object>): string =>
  entries.map((entry) => JSON.stringify({ version: 1, ...entry })).join("\n");

const decodeLog = (text: string): Effect.Effect<ReadonlyArray<LogEntry>> =>
  Effect.map(codecs, ({ logEntry }) => text.split("\n").flatMap((line) => logEntry.decode(line) ?? []));

/** The log without these memories. */
export const purgedLog = (text: string, purged: ReadonlyArray<Memory>): Effect.Effect<string> => {
  const isKept = (id: string): boolean => purged.every((memory) => memory.id !== id);
  const withoutPurged = (entry: LogEntry): LogEntry => ({
    ...entry,
    given: entry.given.filter(({ id }) => isKept(id)),
    leftOut: entry.leftOut?.filter(isKept),
  });
  return Effect.map(decodeLog(text), (entries) =>
    asLines(entries.map(withoutPurged).filter(({ given }) => given.length > 0)),
  );
};

/** Keeps the newest quarter and each memory's last use, so that a seldom used memory does not look unused. */
const trimLog = (entries: ReadonlyArray<LogEntry>): ReadonlyArray<LogEntry> => {
  const lastUses = new Map(entries.flatMap((entry) => entry.given.map(({ id }) => [id, entry] as const)));
  const kept = new Set([...lastUses.values()].sort((a, b) => compareText(a.time, b.time)).slice(-2 * limits.memories));
  const [older, newest] = Arr.splitAt(entries, Math.ceil(entries.length * 0.75));
  const withoutTexts = (entry: LogEntry): LogEntry => ({
    ...entry,
    given: entry.given.map(({ id, text }) => ({ id, text })),
    leftOut: undefined,
  });
  return [...older.filter((entry) => kept.has(entry)).map(withoutTexts), ...newest];
};

export const makeUseLog: Effect.Effect<UseLog, never, FileSystem | RepoIdentity | Machine> = Effect.gen(function* () {
  const fs = yield* FileSystem;
  const fileOf = yield* poolFiles;
  const readAt = (path: string): Effect.Effect<ReadonlyArray<LogEntry>> =>
    Effect.flatMap(readTextOrEmpty(fs, path), decodeLog);
  const addAt = Effect.fnUntraced(function* (pool: OwnPoolKind, entry: object, memories: ReadonlyArray<Memory>) {
    if (memories.length === 0) return;
    const path = logOf(yield* fileOf(pool));
    const time = new Date(yield* Clock.currentTimeMillis).toISOString();
    const given = memories.map((memory) => ({
      id: memory.id,
      text: textHash(memory),
      ...(sourceOf(memory) && { content: truncate(memory.content, maxQuoteLength), file: textOf(memory.file) }),
    }));
    const size = yield* appendLine(fs, path, { version: 1, time, ...entry, given });
    if (size > maxBytes) yield* fs.writeFileString(path, asLines(trimLog(yield* readAt(path))), { mode: 0o600 });
  });
  return {
    read: (pool) =>
      fileOf(pool).pipe(
        Effect.map(logOf),
        Effect.flatMap(readAt),
        Effect.orElseSucceed(() => []),
      ),
    add: (entry, memories) => {
      // A global memory is in use if any project uses it.
      const global = memories.filter((memory) => poolKindOf(memory) === "global");
      return Effect.ignore(Effect.zipRight(addAt("project", entry, memories), addAt("global", entry, global)));
    },
  } satisfies UseLog;
});
