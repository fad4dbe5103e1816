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

/** Removes the files of old conversations, once there are more than `above` of them. */
const prune = (fs: FileSystem, directory: string, kind: RegExp, lastsMs: number, above = 0): Effect.Effect<void> =>
  Effect.gen(function* () {
    const now = yield* Clock.currentTimeMillis;
    const names = (yield* listOrEmpty(fs, directory)).filter((name) => kind.test(name));
    if (names.length <= above) return;
    const files = yield* Effect.forEach(names, (name) =>
      Effect.map(modifiedAt(fs, join(directory, name)), (time = 0) => ({ name, age: now - time })),
    );
    for (const [rank, { name, age }] of files.sort((a, b) => a.age - b.age).entries()) {
      if (rank > keptConversations || age > lastsMs) yield* Effect.ignore(fs.remove(join(directory, name)));
    }
  });

/** Two files for each conversation. Their failures are ignored: the worst that can come of one is a memory sent twice. */
export const openSentLog = (
  of: Participant,
  resendAfter?: number,
): Effect.Effect<SentLog, never, FileSystem | Machine> =>
  Effect.map(Effect.all([FileSystem, Machine]), ([fs, { memoryDirectory }]) => {
    const key = conversationKey(of);
    const [sentFile, turnFile] = [join(memoryDirectory, `sent-${key}`), join(memoryDirectory, `turn-${key}`)];
    const isKnown = of.session !== "";
    const entries = isKnown ? Effect.map(readTextOrEmpty(fs, sentFile), parseLines) : Effect.succeed([]);
    const remove = (path: string): Effect.Effect<void> => Effect.ignore(fs.remove(path));

    const replayOf = (all: ReadonlyArray<Fields>): Replay => {
      const replay = startReplay(resendAfter);
      for (const entry of all) replay.apply(entry);
      return replay;
    };

    const append = (entry: { readonly kind: string }): Effect.Effect<void> =>
      Effect.gen(function* () {
        const size = yield* appendLine(fs, sentFile, { version: sentVersion, ...entry });
        // Checking each file's age would slow a tool event, so that mostly waits for a prompt.
        const above = entry.kind === "prompt" ? 0 : 2 * keptConversations;
        if (size === 0) yield* prune(fs, memoryDirectory, perConversation, keptForMs, above);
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
          yield* prune(fs, memoryDirectory, perTurn, turnLastsMs);
          yield* remove(turnFile);
          if (!isKnown || Object.keys(note.leanings).length + note.wanted.length === 0) return;
          yield* appendLine(fs, turnFile, { version: 1, time: yield* Clock.currentTimeMillis, ...note });
        }).pipe(Effect.ignore),
      forget: remove(sentFile),
    };
  });
