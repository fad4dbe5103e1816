import * as Effect from "effect/Effect";
import { toRecalled } from "../../schema/recall/block.js";
import { type Explanation, noSelection, type RecallOptions } from "../../schema/recall/recall.js";
import type { RecallServices } from "../../services/capabilities.js";
import { Recall } from "../../services/Recall.js";
import { type RecallError, recallRequest } from "./recall.js";

/** What `recall` gives, with the reason for each candidate, from the code that decides. Gives no notice. */
export const explainRecall = (
  prompt: string,
  options?: RecallOptions,
): Effect.Effect<Explanation, RecallError, RecallServices> =>
  Effect.gen(function* () {
    const request = yield* recallRequest(prompt, options);
    const { enabled, matching, budget, limit } = request;
    const { select } = yield* Recall;
    const { keywords, candidates, lines } = enabled ? yield* select(request) : noSelection;
    const adaptive =
      enabled && matching === "strict" ? yield* select({ ...request, matching: "adaptive" }) : noSelection;
    const recalled = toRecalled(lines);
    const adaptiveWouldAdd = toRecalled(adaptive.lines).memories.filter(({ id }) =>
      recalled.memories.every((kept) => kept.id !== id),
    );
    return { ...recalled, enabled, matching, budget, limit, keywords, candidates, adaptiveWouldAdd };
  }).pipe(Effect.withSpan("explainRecall"));
