import type { NonEmptyReadonlyArray } from "effect/Array";
import { frontEndCommands } from "../agents/front-end-commands.js";
import { setupCommand } from "../agents/setup-command.js";
import { statusCommand } from "../agents/status-command.js";
import { exportCommand, importCommand, rememberCommand } from "../memories/commands.js";
import { reviewCommand } from "../memories/review-command.js";
import { configCommand } from "../recall/config-command.js";
import { logCommand } from "../recall/log-command.js";
import { recallCommand } from "../recall/recall-command.js";
import { syncCommand } from "../team/sync-command.js";
import { memoryCommands } from "./chat-commands.js";
import type { Command } from "./command.js";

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
