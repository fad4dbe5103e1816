import * as Effect from "effect/Effect";
import { promptScoresOf, turnBudgets } from "../../schema/recall/action.js";
import { blockHeading, lineOf, pack, toRecalled } from "../../schema/recall/block.js";
import type { Action, Cap, Line } from "../../schema/recall/recall.js";
import { isStillSent, lineHash, textHash } from "../../schema/recall/replay.js";
import { oneLine } from "../../schema/text/text.js";
import { withoutOurBlock } from "../../schema/transcripts/typed-text.js";
import { Citations } from "../../services/Citations.js";
import { Recall } from "../../services/Recall.js";
import { SentLog } from "../../services/SentLog.js";
import { UseLog } from "../../services/UseLog.js";
import { visibleMemories } from "../memories/pools.js";
import { type Delivery, type DeliveryServices, deliver, noDelivery } from "./deliver.js";
import { type RecallError, recallRequest } from "./recall.js";
import { readAction, selectForAction } from "./recall-action.js";

const keptAtEachEnd = 50_000;

/** These hosts have a deadline, and matching cannot be interrupted. The question is at one end of a huge paste. */
const shortened = (prompt: string): string =>
  prompt.length <= 2 * keptAtEachEnd ? prompt : `${prompt.slice(0, keptAtEachEnd)} ${prompt.slice(-keptAtEachEnd)}`;

const requestWithin = Effect.fnUntraced(function* (prompt: string, { tokens = Infinity, bytes }: Cap) {
  const request = yield* recallRequest(shortened(prompt));
  return { ...request, budget: Math.min(request.budget, tokens), maxBytes: bytes };
});

export interface TurnOptions {
  readonly cap?: Cap;
  readonly promptId?: string;
  /** Text that reaches the model anyway, whose lines need not be sent. */
  readonly alreadyIn?: string;
  /** The conversation as the agent has recorded it, if that can be had. It is read only when a line would be held back. */
  readonly recorded?: Effect.Effect<string | undefined>;
}

/** The line's opening, as far as no host would escape it. */
const plainOpening = ({ memory }: Line): string =>
  /^[\p{L}\p{N} .,:;/()`_-]{0,60}/u.exec(oneLine(memory.content))?.[0] ?? "";

/** A rewind, or another hook that blocks a prompt, drops our text with no signal. */
const markLost = Effect.fnUntraced(function* (held: ReadonlyArray<Line>, recorded: TurnOptions["recorded"]) {
  const text = held.length === 0 || recorded === undefined ? undefined : yield* recorded;
  if (text === undefined) return;
  const blocks = text
    .split("\n")
    .filter((record) => record.includes(blockHeading))
    .join("\n");
  const lost = held.filter((line) => blocks === "" || !blocks.includes(plainOpening(line)));
  if (lost.length > 0) yield* (yield* SentLog).mark({ kind: "lost", prints: lost.map(lineHash) });
});

/**
 * Opens a turn: `recall` without what this conversation has been given. Those memories still take their room in the
 * budget, or else a repeated prompt would bring ever weaker matches.
 */
export const recallOnce = (
  prompt: string,
  { cap = {}, promptId = "", alreadyIn = "", recorded }: TurnOptions = {},
): Effect.Effect<Delivery, RecallError, DeliveryServices> =>
  Effect.gen(function* () {
    const request = yield* requestWithin(prompt, cap);
    if (!request.enabled) return noDelivery;
    const log = yield* SentLog;
    const selection = yield* (yield* Recall).select(request);
    const isUntouched = selection.candidates.length === 0 && (yield* log.read).given.size === 0;
    if (!isUntouched) yield* log.mark({ kind: "prompt", id: promptId });
    const sent = yield* log.read;
    const held = selection.lines.filter((line) => (sent.given.get(lineHash(line))?.turn ?? sent.turn) < sent.turn);
    yield* markLost(held, recorded);
    yield* log.noteTurn({ leanings: promptScoresOf(selection), wanted: held.map(({ memory }) => memory.id) });
    return yield* deliver(yield* log.read, selection.lines, {
      event: "prompt",
      budget: request.budget,
      cap,
      alreadyIn,
    });
  }).pipe(Effect.withSpan("recallOnce"));

/** `recallForAction`, for a conversation whose turn and whose memories we keep track of. */
export const recallOnceForAction = (
  action: Action,
  cap: Cap = {},
): Effect.Effect<Delivery, RecallError, DeliveryServices> =>
  Effect.gen(function* () {
    const request = yield* requestWithin("", cap);
    if (!request.enabled) return noDelivery;
    const log = yield* SentLog;
    const sent = yield* log.read;
    const held = new Set(
      [...sent.given.values()]
        .filter(({ print }) => isStillSent(sent, print, log.resendAfter))
        .map(({ id, text }) => id + text),
    );
    const done = yield* readAction(action);
    const { lines } = yield* selectForAction({
      ...request,
      ...done,
      leanings: (yield* log.turn).leanings,
      spent: sent.spent,
      isHeld: (memory) => held.size > 0 && held.has(memory.id + textHash(memory)),
    });
    const event = action.command !== undefined ? "command" : action.edit !== undefined ? "edit" : "read";
    const { budget } = request;
    return yield* deliver(sent, lines, { event, file: done.files[0], budget, cap, turnLimit: turnBudgets * budget });
  }).pipe(Effect.withSpan("recallOnceForAction", { captureStackTrace: false }));

/** A subagent starts with nothing, so its task gets every memory that it calls for. */
export const recallForSubagent = (task: string, cap: Cap = {}): Effect.Effect<string, RecallError, DeliveryServices> =>
  Effect.gen(function* () {
    const request = yield* requestWithin(withoutOurBlock(task), cap);
    if (!request.enabled) return "";
    const { lines } = yield* (yield* Recall).select(request);
    // A second hook may have added them already.
    const { block, memories } = toRecalled(lines.filter(({ text }) => !task.includes(text)));
    yield* (yield* UseLog).add({ ...(yield* SentLog).who, event: "subagent" }, memories);
    return block;
  }).pipe(Effect.withSpan("recallForSubagent"));

/** After a clear or a compaction, the conversation no longer holds what it was given. */
export const forgetSent: Effect.Effect<void, never, SentLog> = Effect.flatMap(SentLog, (log) => log.forget);

/**
 * A compaction can follow the prompt's hook in the same turn, and drop what that hook held back as sent. This gives it
 * again, and does not count it as sent, since the compaction may as well have come between turns.
 */
export const recallAfterCompaction = (cap: Cap): Effect.Effect<string, RecallError, DeliveryServices> =>
  Effect.gen(function* () {
    const { wanted } = yield* (yield* SentLog).turn;
    const { enabled, budget, maxBytes } = yield* requestWithin("", cap);
    if (!enabled || wanted.length === 0) return "";
    const { staleness } = yield* Citations;
    const { memories } = yield* visibleMemories;
    const again = memories.filter(({ id }) => wanted.includes(id));
    const lines = yield* Effect.forEach(again, (memory) =>
      Effect.map(staleness(memory), (found) => lineOf(memory, found)),
    );
    const recalled = toRecalled(pack(lines, budget, maxBytes));
    yield* (yield* UseLog).add({ ...(yield* SentLog).who, event: "compaction" }, recalled.memories);
    return recalled.block;
  }).pipe(Effect.withSpan("recallAfterCompaction"));
