import { frontEndCommands } from "../agents/front-end-commands.js";
import { setupCommand } from "../agents/setup-command.js";
import { statusCommand } from "../agents/status-command.js";
import {
  clearCommand,
  confirmCommand,
  deleteCommand,
  editCommand,
  exportCommand,
  importCommand,
  listCommand,
  rememberCommand,
  restoreCommand,
} from "../memories/commands.js";
import { reviewCommand } from "../memories/review-command.js";
import { acceptCommand, proposeCommand } from "../proposals/commands.js";
import { configCommand } from "../recall/config-command.js";
import { logCommand } from "../recall/log-command.js";
import { recallCommand } from "../recall/recall-command.js";
import { checkCommand, shareCommand, teamCommand } from "../team/commands.js";
import type { Command } from "./command.js";

/** As the help lists them. */
export const commandGroups: ReadonlyArray<readonly [title: string, commands: ReadonlyArray<Command>]> = [
  ["Start here", [setupCommand, rememberCommand, recallCommand, listCommand, deleteCommand]],
  ["Keep memories true", [editCommand, confirmCommand, reviewCommand, restoreCommand, clearCommand]],
  ["Take suggestions", [proposeCommand, acceptCommand]],
  ["Share and back up", [teamCommand, shareCommand, checkCommand, exportCommand, importCommand]],
  ["Check and adjust", [statusCommand, logCommand, configCommand]],
  ["Run by your agent", frontEndCommands],
];

export const commands: ReadonlyArray<Command> = commandGroups.flatMap(([, group]) => group);
