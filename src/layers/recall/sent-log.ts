import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Arr from "effect/Array";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Record from "effect/Record";
import { type Replay, sentVersion, startReplay } from "../../schema/recall/replay.js";
import type { SentLog } from "../../schema/recall/sent.js";
import { hashOf } from "../../schema/text/hash.js";
import { type Fields, fieldsOf, itemsOf, textOf } from "../../schema/text/json.js";
import { Machine } from "../../services/Platform.js";
import { listOrEmpty, modifiedAt, readTextOrEmpty } from "../platform/files.js";
import { appendLine, parseLines } from "../platform/json-lines.js";

const keptConversations = 100;
const keptForMs = 14 * 24 * 60 * 60 * 1000;
const turnLastsMs = 60 * 60 * 1000;
const perConversation = /(?:^sent|\.proposals)-[\da-f]{16}$/;
const perTurn = /^turn-[\da-f]{16}$/;

/** A larger log is removed, which only means that memories are sent again. */
const maxBytes = 2 ** 19;

export interface Participant {
  readonly agent: string;
  /** Without a session id conversations cannot be told apart, so nothing counts as sent. */
  readonly session: string;
  readonly subagent: string;
}

/** A name for a conversation's files. An agent's ids never become part of a path. */
export const conversationKey = ({ agent, session, subagent }: Participant): string =>
  hashOf(JSON.stringify([agent, session, subagent]));

/** When this process last pruned through each file service. A running server need not look at every file on every event. */
const lastPruned = new WeakMap<FileSystem, number>();

/** Removes the files of old conversations and turns. */
const prune = Effect.fnUntraced(function* (fs: FileSystem, directory: string) {
  const now = yield* Clock.currentTimeMillis;
  if (now - (lastPruned.get(fs) ?? -Infinity) < 60_000) return;
  lastPruned.set(fs, now);
  const names = yield* listOrEmpty(fs, directory);
  for (const [kind, lastsMs] of [
    [perConversation, keptForMs],
    [perTurn, turnLastsMs],
  ] as const) {
    const files = yield* Effect.forEach(
      names.filter((name) => kind.test(name)),
      (name) => Effect.map(modifiedAt(fs, join(directory, name)), (time = 0) => ({ name, age: now - time })),
    );
    for (const [rank, { name, age }] of files.sort((a, b) => a.age - b.age).entries()) {
      if (rank > keptConversations || age > lastsMs) yield* Effect.ignore(fs.remove(join(directory, name)));
    }
  }
});

interface LogOptions {
  readonly resendAfter?: number | undefined;
  /** Marks what this process appends, so that all of it can be taken back if its answer is never seen. */
  readonly attempt?: string;
}

/** An abandoned attempt may append before or after the entry that says so. */
const withoutAbandoned = (entries: ReadonlyArray<Fields>): ReadonlyArray<Fields> => {
  const abandoned = new Set(entries.flatMap(({ attempts }) => itemsOf(attempts)));
  return entries.filter(({ attempt }) => !abandoned.has(attempt));
};

/** Two files for each conversation. Their failures are ignored: the worst that can come of one is a memory sent twice. */
export const openSentLog = (
  of: Participant,
  { resendAfter, attempt }: LogOptions = {},
): Effect.Effect<SentLog, never, FileSystem | Machine> =>
  Effect.map(Effect.all([FileSystem, Machine]), ([fs, { memoryDirectory }]) => {
    const key = conversationKey(of);
    const [sentFile, turnFile] = [join(memoryDirectory, `sent-${key}`), join(memoryDirectory, `turn-${key}`)];
    const isKnown = of.session !== "";
    const entries = isKnown
      ? Effect.map(readTextOrEmpty(fs, sentFile), (text) => withoutAbandoned(parseLines(text)))
      : Effect.succeed([]);
    const remove = (path: string): Effect.Effect<void> => Effect.ignore(fs.remove(path));

    const replayOf = (all: ReadonlyArray<Fields>): Replay => {
      const replay = startReplay(resendAfter);
      for (const entry of all) replay.apply(entry);
      return replay;
    };

    const append = (entry: { readonly kind: string }): Effect.Effect<void> =>
      Effect.gen(function* () {
        const size = yield* appendLine(fs, sentFile, { version: sentVersion, attempt, ...entry });
        // Checking each file's age would slow a tool event, so that waits for a prompt unless the files are many.
        const isDue =
          size === 0 &&
          entry.kind !== "prompt" &&
          (yield* listOrEmpty(fs, memoryDirectory)).length > 4 * keptConversations;
        if (isDue) yield* prune(fs, memoryDirectory);
        if (size > maxBytes) yield* remove(sentFile);
      }).pipe(
        Effect.when(() => isKnown),
        Effect.ignore,
      );

    return {
      who: { agent: of.agent, conversation: key.slice(0, 8) },
      resendAfter,
      read: Effect.map(entries, (all) => replayOf(all).sent()),
      record: append,
      claim: Effect.fnUntraced(function* (claim) {
        const entry = { version: sentVersion, kind: "claim", nonce: randomUUID().slice(0, 8), ...claim };
        yield* append(entry);
        const all = yield* entries;
        const earlier = Arr.takeWhile(all, ({ nonce }) => nonce !== entry.nonce);
        return new Set(replayOf(earlier).apply(entry));
      }),
      turn: Effect.gen(function* () {
        const { version, time, leanings, wanted } = parseLines(yield* readTextOrEmpty(fs, turnFile)).at(-1) ?? {};
        if (version !== 1 || (yield* Clock.currentTimeMillis) - Number(time) > turnLastsMs) {
          return yield* Effect.as(version === undefined ? Effect.void : remove(turnFile), { leanings: {}, wanted: [] });
        }
        return { leanings: Record.map(fieldsOf(leanings), Number), wanted: itemsOf(wanted).map(textOf) };
      }),
      noteTurn: (note) =>
        Effect.gen(function* () {
          yield* prune(fs, memoryDirectory);
          yield* remove(turnFile);
          if (!isKnown || Object.keys(note.leanings).length + note.wanted.length === 0) return;
          yield* appendLine(fs, turnFile, { version: 1, time: yield* Clock.currentTimeMillis, ...note });
        }).pipe(Effect.ignore),
      forget: remove(sentFile),
    };
  });
