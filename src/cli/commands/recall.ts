import * as Options from "@effect/cli/Options";
import { type CliCommand, defineCommand } from "../command.js";
import { flag, valued } from "../options.js";
import { showRecall } from "../recall.js";

export const recallCommand: CliCommand = defineCommand(
  {
    name: "recall",
    args: "PROMPT...",
    summary: 'Print what a prompt would be given ("-" reads standard input)',
    example: 'recall --explain "fix the auth redirect"',
  },
  Options.all({ explain: flag("explain"), budget: valued("budget"), limit: valued("limit"), json: flag("json") }),
  showRecall,
);
