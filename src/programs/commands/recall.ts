import * as Effect from "effect/Effect";
import { explanationReport } from "../../rules/recall/explanation.js";
import { says } from "../../rules/reports.js";
import { parseSetting } from "../../rules/settings.js";
import type { BadUsage } from "../../schema/errors.js";
import type { Recalling } from "../../services/capabilities.js";
import { Input } from "../../services/Input.js";
import { Notifier } from "../../services/Notifier.js";
import { emptyPoolHints } from "../empty-pool.js";
import { explainRecall } from "../explain.js";
import { recall } from "../recall.js";
import { wording } from "../short-ids.js";
import type { Command } from "./command.js";
import { command, flag, valued } from "./command.js";

const numberFor = (name: "budget" | "limit", given: string | undefined): Effect.Effect<number | undefined, BadUsage> =>
  given === undefined ? Effect.succeed(undefined) : Effect.as(parseSetting(name, given), Number(given));

export const recallCommand: Command<unknown, Recalling> = command({
  name: "recall",
  args: "PROMPT...",
  summary: 'Print what a prompt would be given ("-" reads standard input)',
  example: 'recall --explain "fix the auth redirect"',
  options: {
    explain: flag("Say why each memory was kept or dropped"),
    budget: valued("N", "Token budget for this call (40-4000)"),
    limit: valued("N", "Most memories to consider for this call (1-50)"),
  },
  run: ({ option, words }) =>
    Effect.gen(function* () {
      const options = {
        budget: yield* numberFor("budget", option("budget")),
        limit: yield* numberFor("limit", option("limit")),
      };
      const prompt = yield* (yield* Input).text(words, false);
      yield* (yield* Notifier).warn(yield* emptyPoolHints);
      if (option("explain")) {
        const found = yield* explainRecall(prompt, options);
        return { found, report: explanationReport(found, prompt, (yield* wording).shortId) };
      }
      const found = yield* recall(prompt, options);
      return { found, report: { ...says(...[found.block].filter(Boolean)), isVerbatim: true } };
    }),
  json: ({ found }) => found,
  report: ({ report }) => Effect.succeed(report),
});
