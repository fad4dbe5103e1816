import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Arr from "effect/Array";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Predicate from "effect/Predicate";
import * as Record from "effect/Record";
import { makeLedger, type SentLedger } from "../../schema/recall/ledger.js";
import { type Claim, type LogEvent, recentPrompts, type SentLog } from "../../schema/recall/sent.js";
import { hashOf } from "../../schema/text/hash.js";
import { type Fields, fieldsOf, itemsOf, textOf } from "../../schema/text/json.js";
import { Machine } from "../../services/Platform.js";
import { appendLine, listOrEmpty, modifiedAt, parseLines, readTextOrEmpty } from "../platform/files.js";

// A conversation's file is only appended to, so hooks that run at once need no lock: each appends its claim, then
// reads the file to see which lines it has won.

const sentVersion = 2;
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

/** The file keeps the field names of earlier releases. */
const encodeEvent = (event: LogEvent): object => {
  if (event.kind === "lost") return { kind: "lost", prints: event.hashes };
  if (event.kind !== "claim") return event;
  const lines = event.lines.map(({ hash, textHash, textKey, ...rest }) => ({
    print: hash,
    text: textHash,
    key: textKey,
    ...rest,
  }));
  return { ...event, lines };
};

const textsOf = (value: unknown): ReadonlyArray<string> => itemsOf(value).map(textOf);

const decodeLine = ({ print, id, text, key, pool, tokens }: Fields): Claim["lines"][number] => ({
  ...{ hash: textOf(print), id: textOf(id), textHash: textOf(text), textKey: textOf(key), pool: textOf(pool) },
  tokens: Number(tokens) || 0,
});

const plainKinds = ["delegate", "return", "resume", "compact", "fork", "inherited"] as const;

/** Version 1 is one line that says how many prompts ago each line was sent. */
const decodeVersion1 = (sent: Fields): ReadonlyArray<LogEvent> =>
  Arr.range(0, recentPrompts)
    .reverse()
    .flatMap((age): ReadonlyArray<LogEvent> => {
      const hashes = Object.keys(sent).filter((hash) => Math.min(Number(sent[hash]), recentPrompts) === age);
      const claim: Claim = { kind: "claim", withdraws: [], lines: hashes.map((print) => decodeLine({ print })) };
      return [{ kind: "prompt", id: "" }, claim];
    });

/** The hook loads no codec, so a line is read field by field. */
const decodeEvents = (fields: Fields): ReadonlyArray<LogEvent> => {
  const { version, kind, turnLimit } = fields;
  if (version !== sentVersion) return version === 1 ? decodeVersion1(fieldsOf(fields.sent)) : [];
  if (kind === "claim") {
    const lines = itemsOf(fields.lines).map(fieldsOf).map(decodeLine);
    const options = {
      forTurn: fields.forTurn === true,
      repeatsOld: fields.repeatsOld === true,
      turnLimit: Predicate.isNumber(turnLimit) ? turnLimit : undefined,
    };
    return [{ kind, lines, withdraws: textsOf(fields.withdraws), ...options }];
  }
  if (kind === "hold") return [{ kind, keys: textsOf(fields.keys), call: textOf(fields.call) }];
  if (kind === "prompt") return [{ kind, id: textOf(fields.id) }];
  if (kind === "lost") return [{ kind, hashes: textsOf(fields.prints) }];
  if (kind === "read" || kind === "touched") return [{ kind, files: textsOf(fields.files) }];
  return plainKinds.filter((one) => one === kind).map((one) => ({ kind: one }));
};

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

/**
 * Opens a conversation's two files: `sent-*` is the log, and `turn-*` has what the latest prompt matched. Failures are
 * ignored: at worst a memory is sent twice, or a command is not held.
 */
export const openSentLog = (
  of: Participant,
  { resendAfter, attempt }: LogOptions = {},
): Effect.Effect<SentLog, never, FileSystem | Machine> =>
  Effect.map(Effect.all([FileSystem, Machine]), ([fs, { memoryDirectory }]) => {
    const key = conversationKey(of);
    const [sentFile, turnFile] = [join(memoryDirectory, `sent-${key}`), join(memoryDirectory, `turn-${key}`)];
    const hasSession = of.session !== "";
    const entries = hasSession
      ? Effect.map(readTextOrEmpty(fs, sentFile), (text) => withoutAbandoned(parseLines(text)))
      : Effect.succeed([]);
    const remove = (path: string): Effect.Effect<void> => Effect.ignore(fs.remove(path));

    const ledgerOf = (all: ReadonlyArray<Fields>): SentLedger => {
      const ledger = makeLedger(resendAfter);
      for (const event of all.flatMap(decodeEvents)) ledger.apply(event);
      return ledger;
    };

    const append = (entry: LogEvent, nonce?: string): Effect.Effect<void> =>
      Effect.gen(function* () {
        const size = yield* appendLine(fs, sentFile, { version: sentVersion, attempt, nonce, ...encodeEvent(entry) });
        // Checking each file's age would slow a tool event, so that waits for a prompt unless the files are many.
        const isDue =
          size === 0 &&
          entry.kind !== "prompt" &&
          (yield* listOrEmpty(fs, memoryDirectory)).length > 4 * keptConversations;
        if (isDue) yield* prune(fs, memoryDirectory);
        if (size > maxBytes) yield* remove(sentFile);
      }).pipe(
        Effect.when(() => hasSession),
        Effect.ignore,
      );

    return {
      who: { agent: of.agent, conversation: key.slice(0, 8) },
      resendAfter,
      read: Effect.map(entries, (all) => ledgerOf(all).sent()),
      record: (event) => append(event),
      claim: Effect.fnUntraced(function* (claim) {
        const nonce = randomUUID().slice(0, 8);
        yield* append(claim, nonce);
        const all = yield* entries;
        // The nonce finds our own entry. We win what the entries before it have not taken.
        const earlier = Arr.takeWhile(all, (entry) => entry.nonce !== nonce);
        // A hold that is not stored would refuse the retry too.
        const isUnstoredHold = claim.kind === "hold" && earlier.length === all.length;
        return new Set(isUnstoredHold ? [] : ledgerOf(earlier).apply(claim));
      }),
      turn: Effect.gen(function* () {
        const { version, time, leanings, wanted } = parseLines(yield* readTextOrEmpty(fs, turnFile)).at(-1) ?? {};
        if (version !== 1 || (yield* Clock.currentTimeMillis) - Number(time) > turnLastsMs) {
          if (version !== undefined) yield* remove(turnFile);
          return { promptScores: {}, wanted: [] };
        }
        return { promptScores: Record.map(fieldsOf(leanings), Number), wanted: textsOf(wanted) };
      }),
      noteTurn: ({ promptScores: leanings, wanted }) =>
        Effect.gen(function* () {
          yield* prune(fs, memoryDirectory);
          yield* remove(turnFile);
          if (!hasSession || Object.keys(leanings).length + wanted.length === 0) return;
          yield* appendLine(fs, turnFile, { version: 1, time: yield* Clock.currentTimeMillis, leanings, wanted });
        }).pipe(Effect.ignore),
      forget: remove(sentFile),
    };
  });
