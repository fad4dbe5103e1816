import * as Options from "@effect/cli/Options";
import * as Effect from "effect/Effect";
import { listMemories } from "../../programs/list.js";
import { wording } from "../../programs/short-ids.js";
import { earlierPools } from "../../programs/status.js";
import { earlierPoolWarning } from "../../rules/pools.js";
import { listReport } from "../../rules/reports.js";
import { type CliCommand, defineCommand } from "../command.js";
import { flag, valued } from "../options.js";
import { show } from "../output.js";

export const listCommand: CliCommand = defineCommand(
  {
    name: "list",
    alias: "ls",
    args: "[WORDS...]",
    summary: "List the memories, or those that hold some words",
    example: "list -c architecture auth",
  },
  Options.all({ category: valued("category"), stale: flag("stale"), deleted: flag("deleted"), json: flag("json") }),
  ({ json, ...options }, words) =>
    Effect.gen(function* () {
      const memories = yield* listMemories({ ...options, search: words.join(" ") });
      const report = listReport(
        memories,
        words.length > 0 || Object.values(options).some(Boolean),
        (yield* wording).shortId,
      );
      yield* show(json, memories, { ...report, warnings: (yield* earlierPools).map(earlierPoolWarning) });
    }),
);
