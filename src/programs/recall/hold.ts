import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { isScoped, textKey } from "../../schema/memory/markdown.js";
import type { Memory } from "../../schema/memory.js";
import { leftOutLines, pack, shortenedTo, toRecalled } from "../../schema/recall/block.js";
import type { Action, Cap, Choices, Line } from "../../schema/recall/recall.js";
import { isWithin, recentPrompts, type Sent, type SentLog, sentLately } from "../../schema/recall/sent.js";
import { textOf } from "../../schema/text/json.js";
import { preview } from "../../schema/text/secrets.js";
import { counted } from "../../schema/text/text.js";
import type { Reading } from "../../services/capabilities.js";
import { linesWithWarnings } from "../../services/Markdown.js";
import { Notifier } from "../../services/Notifier.js";
import { Pools } from "../../services/Pools.js";
import { readSettings } from "../memories/settings.js";
import { brokenBan, matchingBefore } from "./command-cues.js";
import { inheritAfterFork, type Listening, notesThatHoldAt, requestWithin } from "./conversation.js";
import { claimLines, type Delivery, noDelivery } from "./deliver.js";
import { choicesFor, type RecallError } from "./recall.js";
import { readAction } from "./recall-action.js";
import type { ShellCommand } from "./shell.js";

const reasonWith = (block: string): string =>
  `Nothing ran. This command was held once, so that you read the memories below first. If it agrees with them, run the same command again and it will pass.\n\n${block}`;

/** The room kept for the reason's own words, and for the line that says what is left out. */
const reserved = { tokens: 100, bytes: 400 };

/** Keeps a hold within what the agent accepts. A memory that is too long is cut to its opening, and the model is told what is left out. */
const fitToCap = (lines: ReadonlyArray<Line>, { tokens = Infinity, bytes = Infinity }: Cap) => {
  const room = [tokens - reserved.tokens, bytes - reserved.bytes] as const;
  const fitting = pack(
    lines.map((line) => shortenedTo(line, ...room)),
    ...room,
  );
  const leftOut = lines.map(({ memory }) => memory).filter((memory) => fitting.every((line) => line.memory !== memory));
  return { fitting, leftOut, block: toRecalled([...fitting, ...leftOutLines(leftOut)]).block };
};

/** A memory that would hold a command, and the cue or the ban that says so. */
export interface Holder {
  readonly memory: Memory;
  /** The cue or the ban, as the memory spells it. */
  readonly command: string;
  readonly isBan: boolean;
}

/** The memories that would hold a command, the bans first. Those of nested or scoped notes count only where they apply. */
const holdersOf = (
  memories: ReadonlyArray<Memory>,
  shell: ShellCommand,
  notesTouched: ReadonlyArray<string>,
): ReadonlyArray<Holder> => {
  const holders = memories
    .filter((memory) => !isScoped(memory) || notesTouched.includes(textOf(memory.file)))
    .flatMap((memory): ReadonlyArray<Holder> => {
      const ban = brokenBan(memory, shell);
      const command = ban ?? matchingBefore(memory, shell);
      return command === undefined ? [] : [{ memory, command, isBan: ban !== undefined }];
    });
  return Arr.dedupeWith(
    Arr.partition(holders, ({ isBan }) => !isBan).flat(),
    (a, b) => textKey(a.memory) === textKey(b.memory),
  );
};

export interface HoldOptions extends Listening {
  /** The agent's id for the model's reply, or else for the tool call. `isSameReply` gets it back on a later call. */
  readonly call?: string;
  /** Whether the model made an earlier call in the same reply as this one, and so has not seen that call's result. */
  readonly isSameReply?: (earlierCall: string) => Effect.Effect<boolean>;
}

/**
 * Records a hold in the log, and gives the holders that stop this call. A `before` cue holds only if the agent lacks
 * the memory. A ban holds even then, since the attempt shows that it was missed.
 */
const claimHolds = Effect.fnUntraced(function* (
  log: SentLog,
  sent: Sent,
  holders: ReadonlyArray<Holder>,
  { has }: Choices,
  { call = "", isSameReply = () => Effect.succeed(false) }: HoldOptions,
) {
  const isSentLately = sentLately(sent, log);
  // A memory holds at most once in `recentPrompts` prompts, whatever the command.
  const keys = holders
    .filter(({ memory, isBan }) => isBan || !(has(memory) || isSentLately(memory)))
    .map(({ memory }) => textKey(memory))
    .filter((key) => !isWithin(sent, sent.holds.get(key), recentPrompts));
  const won = keys.length > 0 ? yield* log.claim({ kind: "hold", keys, call }) : new Set<string>();
  // If another hook won a key just now, only a new reading of the log shows its hold.
  const { holds } = keys.length > won.size ? yield* log.read : sent;
  return yield* Effect.filter(holders, ({ memory }) => {
    if (won.has(textKey(memory))) return Effect.succeed(true);
    // A call from the same reply as the held one is no retry, since the model has not read the reason yet.
    const lastHold = holds.get(textKey(memory));
    return lastHold?.turn === sent.turn ? isSameReply(lastHold.call) : Effect.succeed(false);
  });
});

/** Decides whether to refuse a command once. The block is the reason to give the model, or "" to let the command run. */
export const holdCommand = Effect.fn("holdCommand")(function* (
  log: SentLog,
  action: Action,
  options: HoldOptions = {},
): Effect.fn.Return<Delivery, RecallError, Reading> {
  if (!action.command || !(yield* readSettings).enabled.value) return noDelivery;
  const notifier = yield* Notifier;
  const { useLog } = yield* Pools;
  const { cap = {}, agent, transcript } = options;

  // 1. Find the memories whose cue or ban matches the command.
  const { root, files, folders, shell } = yield* readAction(action);
  const { filesRead, isNewFork } = yield* log.read;
  const request = yield* requestWithin("", { cap, agent, root, filesRead });
  if (isNewFork) yield* inheritAfterFork(log, request, transcript);
  const sent = yield* log.read;
  const holders = holdersOf(request.memories, shell, [
    ...sent.notesTouched,
    ...notesThatHoldAt(request.memories, [...files, ...folders]),
  ]);

  // 2. Keep those that have not held a command lately, and record that they do now.
  const held = yield* claimHolds(log, sent, holders, request, options);
  if (held.length === 0) return noDelivery;

  // 3. Record them as sent, and give the model the reason.
  const memories = held.map(({ memory }) => memory);
  const { fitting, leftOut, block } = fitToCap(yield* linesWithWarnings(root, memories), cap);
  yield* claimLines(log, root, fitting, { repeatsOld: true });
  yield* useLog.add(
    { ...log.who, event: "hold", ...(leftOut.length > 0 && { leftOut: leftOut.map(({ id }) => id) }) },
    fitting.map(({ memory }) => memory),
  );
  yield* notifier.notice(
    `Held "${preview(held[0]?.command ?? "", 60)}" once, for ${counted(held.length, "project memory", "project memories")}.`,
  );
  return { block: reasonWith(block), memoryCount: held.length };
});

/** The memories that would hold a command in a new conversation. */
export const explainHold = Effect.fnUntraced(function* (action: Action) {
  const { root, files, folders, shell } = yield* readAction(action);
  const { memories } = yield* choicesFor({ root });
  return holdersOf(memories, shell, notesThatHoldAt(memories, [...files, ...folders]));
});
