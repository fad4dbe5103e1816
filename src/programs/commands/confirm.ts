import { confirmMemory } from "../confirm.js";
import { command } from "./command.js";
import type { ChatCommand } from "./shared.js";
import { outcomeReport } from "./shared.js";

export const confirmCommand: ChatCommand = command({
  name: "confirm",
  args: "ID...",
  summary: "Say that a memory still holds after its files changed",
  example: "confirm 18d51c0d",
  options: {},
  run: ({ words }) => confirmMemory(words),
  report: outcomeReport,
});
