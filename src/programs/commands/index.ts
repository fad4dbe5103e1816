import type { NonEmptyReadonlyArray } from "effect/Array";
import { memoryCommands } from "./chat.js";
import type { Command } from "./command.js";
import { configCommand } from "./config.js";
import { exportCommand } from "./export.js";
import { frontEndCommands } from "./front-ends.js";
import { importCommand } from "./import.js";
import { logCommand } from "./log.js";
import { recallCommand } from "./recall.js";
import { rememberCommand } from "./remember.js";
import { reviewCommand } from "./review.js";
import { setupCommand } from "./setup.js";
import { statusCommand } from "./status.js";
import { syncCommand } from "./sync.js";

/** In the order that the help lists them. */
export const commands: NonEmptyReadonlyArray<Command> = [
  rememberCommand,
  recallCommand,
  ...memoryCommands,
  reviewCommand,
  logCommand,
  syncCommand,
  exportCommand,
  importCommand,
  configCommand,
  statusCommand,
  setupCommand,
  ...frontEndCommands,
];
