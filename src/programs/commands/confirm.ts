import { usage } from "../../rules/options.js";
import { confirmMemory, confirmMovedNotes } from "../confirm.js";
import { command, flag } from "./command.js";
import type { ChatCommand } from "./shared.js";
import { outcomeReport } from "./shared.js";

export const confirmCommand: ChatCommand = command({
  name: "confirm",
  args: "[ID...]",
  summary: "Say that a memory still holds after its files changed",
  example: "confirm 18d51c0d",
  options: { notes: flag("Every memory whose line has left the notes") },
  run: ({ option, words }) =>
    !option("notes")
      ? confirmMemory(words)
      : words.length > 0
        ? usage("Give ids or --notes, not both.")
        : confirmMovedNotes,
  report: outcomeReport,
});
