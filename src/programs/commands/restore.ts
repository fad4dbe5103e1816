import { restoreMemory } from "../restore.js";
import { command } from "./command.js";
import type { ChatCommand } from "./shared.js";
import { outcomeReport } from "./shared.js";

export const restoreCommand: ChatCommand = command({
  name: "restore",
  args: "[ID...]",
  summary: "Bring back from the trash, or undo the last removal or edit",
  example: "restore 18d51c0d",
  options: {},
  run: ({ words }) => restoreMemory(words),
  report: outcomeReport,
});
