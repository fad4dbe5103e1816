import * as Effect from "effect/Effect";
import { emptyPoolHints } from "../programs/empty-pool.js";
import { explainRecall } from "../programs/explain.js";
import { type RecallError, recall } from "../programs/recall.js";
import { wording } from "../programs/short-ids.js";
import { explanationReport } from "../rules/explanation.js";
import { says } from "../rules/reports.js";
import { parseSetting } from "../rules/settings.js";
import type { BadUsage } from "../schema/errors.js";
import type { Reading } from "../services/capabilities.js";
import { textFrom } from "./input.js";
import { print, show, warn } from "./output.js";

export interface RecallFlags {
  readonly explain: boolean;
  readonly budget: string | undefined;
  readonly limit: string | undefined;
  readonly json: boolean;
}

const numberFor = (name: "budget" | "limit", given: string | undefined): Effect.Effect<number | undefined, BadUsage> =>
  given === undefined ? Effect.succeed(undefined) : Effect.as(parseSetting(name, given), Number(given));

/** Apart from its command, so that the `recall` bundle can run it without loading @effect/cli. */
export const showRecall = (
  { explain, budget, limit, json }: RecallFlags,
  words: ReadonlyArray<string>,
): Effect.Effect<void, RecallError, Reading> =>
  Effect.gen(function* () {
    const options = { budget: yield* numberFor("budget", budget), limit: yield* numberFor("limit", limit) };
    const prompt = yield* textFrom(words, false);
    (yield* emptyPoolHints).forEach(warn);
    if (explain) {
      const why = yield* explainRecall(prompt, options);
      return yield* show(json, why, explanationReport(why, prompt, (yield* wording).shortId));
    }
    const recalled = yield* recall(prompt, options);
    yield* json || recalled.block === "" ? show(json, recalled, says()) : print(recalled.block);
  });
