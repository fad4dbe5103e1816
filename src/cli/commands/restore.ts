import { restoreMemory } from "../../programs/restore.js";
import { type CliCommand, defineCommand } from "../command.js";
import { flag } from "../options.js";
import { showOutcome } from "../output.js";

export const restoreCommand: CliCommand = defineCommand(
  {
    name: "restore",
    args: "[ID...]",
    summary: "Bring back from the trash, or undo the last removal or edit",
    example: "restore 18d51c0d",
  },
  flag("json"),
  (json, ids) => showOutcome(json, restoreMemory(ids)),
);
