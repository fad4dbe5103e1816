import * as Options from "@effect/cli/Options";
import * as Effect from "effect/Effect";
import { exportMemories } from "../../programs/export.js";
import { BadUsage } from "../../schema/errors.js";
import { type CliCommand, defineCommand } from "../command.js";
import { flag, valued } from "../options.js";
import { print } from "../output.js";

export const exportCommand: CliCommand = defineCommand(
  {
    name: "export",
    args: "",
    summary: "Print the memories as stable JSON, or as Markdown",
    example: "export > project-memory.json",
  },
  Options.all({ format: valued("format"), json: flag("json") }),
  ({ format = "json", json }) =>
    format === "json" || (format === "markdown" && !json)
      ? Effect.flatMap(exportMemories(format), print)
      : new BadUsage({ message: "--format takes json or markdown, and only json together with --json." }),
);
