import * as Effect from "effect/Effect";
import { toRecalled } from "../rules/recall/block.js";
import type { Cap, Recalled } from "../schema/recall.js";
import type { Recalling } from "../services/capabilities.js";
import { Recall } from "../services/Recall.js";
import { SentLog } from "../services/SentLog.js";
import { announce, type RecallError, recallRequest } from "./recall.js";

const keptAtEachEnd = 50_000;

/** These hosts have a deadline, and matching cannot be interrupted. The question is at one end of a huge paste. */
const shortened = (prompt: string): string =>
  prompt.length <= 2 * keptAtEachEnd ? prompt : `${prompt.slice(0, keptAtEachEnd)} ${prompt.slice(-keptAtEachEnd)}`;

/**
 * `recall` without what this conversation has been given. Those memories still take their room in the budget, or
 * else a repeated prompt would bring ever weaker matches.
 */
export const recallOnce = (prompt: string, cap: Cap = {}): Effect.Effect<Recalled, RecallError, Recalling | SentLog> =>
  Effect.gen(function* () {
    const request = yield* recallRequest(shortened(prompt));
    if (!request.enabled) return toRecalled([]);
    const budget = Math.min(request.budget, cap.tokens ?? Infinity);
    const { lines } = yield* (yield* Recall).select({ ...request, budget, maxBytes: cap.bytes });
    return yield* announce(yield* (yield* SentLog).claim(lines));
  }).pipe(Effect.withSpan("recallOnce"));

/** After a clear or a compaction, the conversation no longer holds what it was given. */
export const forgetSent: Effect.Effect<void, never, SentLog> = Effect.flatMap(SentLog, (log) => log.forget);
