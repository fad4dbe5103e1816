import { acceptCommand } from "./accept.js";
import { clearCommand } from "./clear.js";
import { confirmCommand } from "./confirm.js";
import { deleteCommand } from "./delete.js";
import { editCommand } from "./edit.js";
import { listCommand } from "./list.js";
import { proposeCommand } from "./propose.js";
import { restoreCommand } from "./restore.js";
import type { ChatCommand } from "./shared.js";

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
];
