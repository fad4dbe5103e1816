import { deleteMemory } from "../delete.js";
import { command } from "./command.js";
import type { ChatCommand } from "./shared.js";
import { outcomeReport, purge } from "./shared.js";

export const deleteCommand: ChatCommand = command({
  name: "delete",
  alias: "rm",
  args: "ID...",
  summary: "Move memories to the trash",
  example: "delete 18d51c0d",
  options: { purge },
  run: ({ option, words }) => deleteMemory(words, { purge: option("purge") }),
  report: outcomeReport,
});
