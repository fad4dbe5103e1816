import { confirmMemory } from "../../programs/confirm.js";
import { type CliCommand, defineCommand } from "../command.js";
import { flag } from "../options.js";
import { showOutcome } from "../output.js";

export const confirmCommand: CliCommand = defineCommand(
  {
    name: "confirm",
    args: "ID...",
    summary: "Say that a memory still holds after its files changed",
    example: "confirm 18d51c0d",
  },
  flag("json"),
  (json, ids) => showOutcome(json, confirmMemory(ids)),
);
