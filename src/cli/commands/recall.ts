import * as Options from "@effect/cli/Options";
import * as Effect from "effect/Effect";
import { explainRecall } from "../../programs/explain.js";
import { recall } from "../../programs/recall.js";
import { explanationReport } from "../../rules/explanation.js";
import { says } from "../../rules/reports.js";
import { parseSetting } from "../../rules/settings.js";
import type { BadUsage } from "../../schema/errors.js";
import { type CliCommand, defineCommand } from "../command.js";
import { textFrom } from "../input.js";
import { flag, valued } from "../options.js";
import { print, show } from "../output.js";

const numberFor = (name: "budget" | "limit", given: string | undefined): Effect.Effect<number | undefined, BadUsage> =>
  given === undefined ? Effect.succeed(undefined) : Effect.as(parseSetting(name, given), Number(given));

export const recallCommand: CliCommand = defineCommand(
  {
    name: "recall",
    args: "PROMPT...",
    summary: 'Print what a prompt would be given ("-" reads standard input)',
    example: 'recall --explain "fix the auth redirect"',
  },
  Options.all({ explain: flag("explain"), budget: valued("budget"), limit: valued("limit"), json: flag("json") }),
  ({ explain, budget, limit, json }, words) =>
    Effect.gen(function* () {
      const options = { budget: yield* numberFor("budget", budget), limit: yield* numberFor("limit", limit) };
      const prompt = yield* textFrom(words);
      if (explain)
        return yield* Effect.flatMap(explainRecall(prompt, options), (why) =>
          show(json, why, explanationReport(why, prompt)),
        );
      const recalled = yield* recall(prompt, options);
      yield* json || recalled.block === "" ? show(json, recalled, says()) : print(recalled.block);
    }),
);
