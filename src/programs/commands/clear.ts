import { clearMemories } from "../delete.js";
import { command } from "./command.js";
import type { ChatCommand } from "./shared.js";
import { outcomeReport, purge } from "./shared.js";

export const clearCommand: ChatCommand = command({
  name: "clear",
  args: "",
  summary: "Move all of this project's memories to the trash",
  example: "clear",
  options: { purge },
  run: ({ option }) => clearMemories({ purge: option("purge") }),
  report: outcomeReport,
});
