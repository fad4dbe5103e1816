import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { isScoped, textKey } from "../../schema/memory/markdown.js";
import type { Memory } from "../../schema/memory.js";
import { leftOutLine, pack, shortenedTo, toRecalled } from "../../schema/recall/block.js";
import type { Action, Cap, Line } from "../../schema/recall/recall.js";
import { isWithin, recentPrompts, type SentLog, sentWithin } from "../../schema/recall/sent.js";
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

const reason = (block: string): string =>
  `Nothing ran. This command was held once, so that you read the memories below first. If it agrees with them, run the same command again and it will pass.\n\n${block}`;

/** The room that the reason's own words and the pointer take. */
const frame = { tokens: 100, bytes: 400 };

/** Keeps a hold within what the agent accepts. A memory that is too long is cut to its opening, and the model is told what is left out. */
const fitted = (lines: ReadonlyArray<Line>, { tokens = Infinity, bytes = Infinity }: Cap) => {
  const room = [tokens - frame.tokens, bytes - frame.bytes] as const;
  const sent = pack(
    lines.map((line) => shortenedTo(line, ...room)),
    ...room,
  );
  const leftOut = lines.map(({ memory }) => memory).filter((memory) => sent.every((line) => line.memory !== memory));
  return { sent, block: toRecalled(leftOut.length > 0 ? [...sent, leftOutLine(leftOut)] : sent).block };
};

/** A memory that would hold a command, and the cue or the ban that says so. */
export interface Holder {
  readonly memory: Memory;
  readonly command: string;
  readonly isBan: boolean;
}

/** The memories that would hold a command, the bans first. Those of nested or scoped notes count only where they apply. */
export const holdersOf = (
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
  /** The agent's id for the tool call. */
  readonly call?: string;
  /** Whether the model made an earlier call in the same reply as this one, and so has not seen that call's result. */
  readonly isSameReply?: (earlierCall: string) => Effect.Effect<boolean>;
}

/**
 * Decides whether to refuse a command once. The block is the reason to give the model, or "" to let the command run.
 * A `before` cue holds only if the agent lacks the memory. A ban holds even then, since the attempt shows that it was missed.
 */
export const holdCommand = Effect.fn("holdCommand")(function* (
  log: SentLog,
  action: Action,
  { cap = {}, agent, transcript, call = "", isSameReply = () => Effect.succeed(false) }: HoldOptions = {},
): Effect.fn.Return<Delivery, RecallError, Reading> {
  if (!action.command || !(yield* readSettings).enabled.value) return noDelivery;
  const notifier = yield* Notifier;
  const { useLog } = yield* Pools;
  const { root, files, folders, shell } = yield* readAction(action);
  const { filesRead, isNewFork } = yield* log.read;
  const request = yield* requestWithin("", { cap, agent, root, filesRead });
  if (isNewFork) yield* inheritAfterFork(log, request, transcript);
  const sent = yield* log.read;
  const holders = holdersOf(request.memories, shell, [
    ...sent.notesTouched,
    ...notesThatHoldAt(request.memories, [...files, ...folders]),
  ]);

  const isSentLately = sentWithin(sent, Math.min(recentPrompts, log.resendAfter ?? Infinity));
  const lastHold = ({ memory }: Holder) => sent.holds.get(textKey(memory));
  const [due, heldLately] = Arr.partition(holders, (holder) => isWithin(sent, lastHold(holder), recentPrompts));
  const keys = due
    .filter(({ memory, isBan }) => isBan || !(request.has(memory) || isSentLately(memory)))
    .map(({ memory }) => textKey(memory));
  const won = keys.length > 0 ? yield* log.claim({ kind: "hold", keys, call }) : new Set<string>();
  // A parallel call is no retry. Its hook may also have lost the race for the hold just now.
  const { holds } = keys.length > won.size ? yield* log.read : sent;
  const parallel = yield* Effect.filter([...heldLately, ...due], ({ memory }) => {
    const last = won.has(textKey(memory)) ? undefined : holds.get(textKey(memory));
    return last?.turn === sent.turn ? isSameReply(last.call) : Effect.succeed(false);
  });
  const held = holders.filter((holder) => won.has(textKey(holder.memory)) || parallel.includes(holder));
  if (held.length === 0) return noDelivery;

  const memories = held.map(({ memory }) => memory);
  const { sent: fitting, block } = fitted(yield* linesWithWarnings(root, memories), cap);
  yield* claimLines(log, root, fitting, { repeatsOld: true });
  yield* useLog.add({ ...log.who, event: "hold" }, memories);
  yield* notifier.notice(
    `Held "${preview(held[0]?.command ?? "", 60)}" once, for ${counted(held.length, "project memory", "project memories")}.`,
  );
  return { block: reason(block), memoryCount: held.length };
});

/** The memories that would hold a command in a new conversation. */
export const explainHold = Effect.fnUntraced(function* (action: Action) {
  const { root, files, folders, shell } = yield* readAction(action);
  const { memories } = yield* choicesFor({ root });
  return holdersOf(memories, shell, notesThatHoldAt(memories, [...files, ...folders]));
});
