import * as Options from "@effect/cli/Options";
import { clearMemories } from "../../programs/delete.js";
import { type CliCommand, defineCommand } from "../command.js";
import { flag } from "../options.js";
import { showOutcome } from "../output.js";

export const clearCommand: CliCommand = defineCommand(
  { name: "clear", args: "", summary: "Move all of this project's memories to the trash", example: "clear" },
  Options.all({ purge: flag("purge"), json: flag("json") }),
  ({ purge, json }) => showOutcome(json, clearMemories({ purge })),
);
