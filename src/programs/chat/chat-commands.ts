import {
  clearCommand,
  confirmCommand,
  deleteCommand,
  editCommand,
  listCommand,
  restoreCommand,
} from "../memories/commands.js";
import { acceptCommand, proposeCommand } from "../proposals/commands.js";
import { logCommand } from "../recall/log-command.js";
import { shareCommand, teamCommand } from "../team/commands.js";
import type { ChatCommand } from "./common-options.js";

/** The commands that also follow `/memory`. `remember` has a slash command of its own. */
export const memoryCommands: ReadonlyArray<ChatCommand> = [
  listCommand,
  editCommand,
  confirmCommand,
  deleteCommand,
  clearCommand,
  restoreCommand,
  proposeCommand,
  acceptCommand,
  teamCommand,
  shareCommand,
  logCommand,
];
