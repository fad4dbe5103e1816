import * as Effect from "effect/Effect";
import { type BadUsage, usage } from "../../schema/errors.js";
import { parseSetting } from "../../schema/settings.js";
import type { Reading } from "../../services/capabilities.js";
import { Input } from "../../services/Input.js";
import { Notifier } from "../../services/Notifier.js";
import { type Command, command, flag, repeated, takes, valued } from "../chat/command.js";
import { joinReports, okReport } from "../chat/reports.js";
import { displayOptions } from "../memories/pools.js";
import { emptyPoolHints } from "../memories/status.js";
import { unfollowedHints } from "../team/news.js";
import { actionReport, explanationReport, holdReport } from "./explain-report.js";
import { explainHold } from "./hold.js";
import { explainRecall, recall } from "./recall.js";
import { explainAction, recallForAction } from "./recall-action.js";

const numberFor = (name: "budget" | "limit", given: string | undefined): Effect.Effect<number | undefined, BadUsage> =>
  given === undefined ? Effect.succeed(undefined) : Effect.as(parseSetting(name, given), Number(given));

export const recallCommand: Command<unknown, Reading> = command({
  name: "recall",
  args: takes("[PROMPT...]", 0),
  summary: "Show what your agent is sent for a prompt, a file or a command",
  note: 'A PROMPT of "-" reads standard input.',
  example: 'recall --explain "fix the auth redirect"',
  options: {
    file: repeated("PATH", "What reading this file would bring (repeatable)"),
    command: valued("TEXT", "What running this command would bring"),
    explain: flag("Say why each memory was kept or dropped"),
    budget: valued("N", "Token budget for this call (40-4000)"),
    limit: valued("N", "The most memories to send in this call (1-50)"),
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
        const { shortId } = yield* displayOptions;
        yield* (yield* Notifier).warn(yield* unfollowedHints);
        const holds = action.command && found.enabled ? yield* explainHold(action) : [];
        const report = isAction ? actionReport(found, shortId) : explanationReport(found, prompt, shortId);
        return {
          found: isAction ? { ...found, holds } : found,
          report: joinReports([holdReport(holds, shortId), report]),
        };
      }
      const found = yield* isAction ? recallForAction(action, { ...options, prompt }) : recall(prompt, options);
      return { found, report: { ...okReport(...[found.block].filter(Boolean)), isVerbatim: true } };
    }),
  json: ({ found }) => found,
  report: ({ report }) => Effect.succeed(report),
});
