import * as Effect from "effect/Effect";
import { leaningsOf, turnBudgets } from "../rules/recall/action-ranking.js";
import { toRecalled } from "../rules/recall/block.js";
import { isStillHeld, textDigest } from "../rules/recall/sent.js";
import { withoutOurBlock } from "../rules/transcripts/typed-text.js";
import type { Action, Cap } from "../schema/recall.js";
import { Recall } from "../services/Recall.js";
import { SentLog } from "../services/SentLog.js";
import { UseLog } from "../services/UseLog.js";
import type { Conversing, Delivery } from "./deliver.js";
import { deliver, noDelivery } from "./deliver.js";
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

/**
 * Opens a turn: `recall` without what this conversation has been given. Those memories still take their room in the
 * budget, or else a repeated prompt would bring ever weaker matches.
 */
export const recallOnce = (prompt: string, cap: Cap = {}): Effect.Effect<Delivery, RecallError, Conversing> =>
  Effect.gen(function* () {
    const request = yield* requestWithin(prompt, cap);
    if (!request.enabled) return noDelivery;
    const log = yield* SentLog;
    const selection = yield* (yield* Recall).select(request);
    const isUntouched = selection.candidates.length === 0 && (yield* log.read).given.size === 0;
    if (!isUntouched) yield* log.mark("prompt");
    yield* log.noteTurn({ leanings: leaningsOf(selection), wanted: selection.lines.map(({ memory }) => memory.id) });
    return yield* deliver(yield* log.read, selection.lines, { event: "prompt", budget: request.budget, cap });
  }).pipe(Effect.withSpan("recallOnce"));

/** `recallForAction`, for a conversation whose turn and whose memories we keep track of. */
export const recallOnceForAction = (action: Action, cap: Cap = {}): Effect.Effect<Delivery, RecallError, Conversing> =>
  Effect.gen(function* () {
    const request = yield* requestWithin("", cap);
    if (!request.enabled) return noDelivery;
    const log = yield* SentLog;
    const sent = yield* log.read;
    const held = new Set(
      [...sent.given.values()]
        .filter(({ print }) => isStillHeld(sent, print, log.resendAfter))
        .map(({ id, text }) => id + text),
    );
    const done = yield* readAction(action);
    const { lines } = yield* selectForAction({
      ...request,
      ...done,
      leanings: (yield* log.turn).leanings,
      spent: sent.spent,
      isHeld: (memory) => held.size > 0 && held.has(memory.id + textDigest(memory)),
    });
    const event = action.command !== undefined ? "command" : action.edit !== undefined ? "edit" : "read";
    const { budget } = request;
    return yield* deliver(sent, lines, { event, file: done.files[0], budget, cap, turnLimit: turnBudgets * budget });
  }).pipe(Effect.withSpan("recallOnceForAction", { captureStackTrace: false }));

/** A subagent starts with nothing, so its task gets every memory that it calls for. */
export const recallForSubagent = (task: string, cap: Cap = {}): Effect.Effect<string, RecallError, Conversing> =>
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
