import * as Effect from "effect/Effect";
import { usage } from "../../rules/options.js";
import { actionReport, explanationReport } from "../../rules/recall/explanation.js";
import { says } from "../../rules/reports.js";
import { parseSetting } from "../../rules/settings.js";
import type { BadUsage } from "../../schema/errors.js";
import { Input } from "../../services/Input.js";
import { Notifier } from "../../services/Notifier.js";
import { emptyPoolHints } from "../empty-pool.js";
import { explainRecall } from "../explain.js";
import { recall } from "../recall.js";
import type { Acting } from "../recall-action.js";
import { explainAction, recallForAction } from "../recall-action.js";
import { wording } from "../short-ids.js";
import type { Command } from "./command.js";
import { command, flag, repeated, valued } from "./command.js";

const numberFor = (name: "budget" | "limit", given: string | undefined): Effect.Effect<number | undefined, BadUsage> =>
  given === undefined ? Effect.succeed(undefined) : Effect.as(parseSetting(name, given), Number(given));

export const recallCommand: Command<unknown, Acting> = command({
  name: "recall",
  args: "[PROMPT...]",
  summary: 'Print what a prompt ("-" for standard input) or an action gets',
  example: 'recall --explain "fix the auth redirect"',
  options: {
    file: repeated("PATH", "What reading this file would be given (repeatable)"),
    command: valued("TEXT", "What running this command would be given"),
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
      const action = { files: option("file"), command: option("command") };
      const isAction = (action.files ?? action.command) !== undefined;
      if (!isAction && words.length === 0)
        return yield* usage("recall takes PROMPT..., --file PATH or --command TEXT.");
      const prompt = yield* (yield* Input).text(words, false);
      yield* (yield* Notifier).warn(yield* emptyPoolHints);
      if (option("explain")) {
        const found = yield* isAction ? explainAction(action, { ...options, prompt }) : explainRecall(prompt, options);
        const { shortId } = yield* wording;
        return { found, report: isAction ? actionReport(found, shortId) : explanationReport(found, prompt, shortId) };
      }
      const found = yield* isAction ? recallForAction(action, { ...options, prompt }) : recall(prompt, options);
      return { found, report: { ...says(...[found.block].filter(Boolean)), isVerbatim: true } };
    }),
  json: ({ found }) => found,
  report: ({ report }) => Effect.succeed(report),
});
