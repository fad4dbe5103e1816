import * as Options from "@effect/cli/Options";
import { deleteMemory } from "../../programs/delete.js";
import { type CliCommand, defineCommand } from "../command.js";
import { flag } from "../options.js";
import { showOutcome } from "../output.js";

export const deleteCommand: CliCommand = defineCommand(
  { name: "delete", alias: "rm", args: "ID...", summary: "Move memories to the trash", example: "delete 18d51c0d" },
  Options.all({ purge: flag("purge"), json: flag("json") }),
  ({ purge, json }, ids) => showOutcome(json, deleteMemory(ids, { purge })),
);
