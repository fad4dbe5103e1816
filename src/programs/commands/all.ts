import type { Command } from "./command.js";
import { logCommand } from "./log.js";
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
} from "./memories.js";
import { acceptCommand, proposeCommand } from "./proposals.js";
import { recallCommand } from "./recall.js";
import { reviewCommand } from "./review.js";
import { frontEndCommands, setupCommand } from "./setup.js";
import { configCommand, statusCommand } from "./status.js";
import { checkCommand, shareCommand, teamCommand } from "./team.js";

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
