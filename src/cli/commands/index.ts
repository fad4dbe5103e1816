import type { NonEmptyReadonlyArray } from "effect/Array";
import type { CliCommand } from "../command.js";
import { acceptCommand } from "./accept.js";
import { clearCommand } from "./clear.js";
import { configCommand } from "./config.js";
import { confirmCommand } from "./confirm.js";
import { deleteCommand } from "./delete.js";
import { editCommand } from "./edit.js";
import { exportCommand } from "./export.js";
import { frontEndCommands } from "./front-ends.js";
import { importCommand } from "./import.js";
import { listCommand } from "./list.js";
import { proposeCommand } from "./propose.js";
import { recallCommand } from "./recall.js";
import { rememberCommand } from "./remember.js";
import { restoreCommand } from "./restore.js";
import { setupCommand } from "./setup.js";
import { statusCommand } from "./status.js";

/** In the order that the help lists them. */
export const commands: NonEmptyReadonlyArray<CliCommand> = [
  rememberCommand,
  listCommand,
  recallCommand,
  editCommand,
  confirmCommand,
  deleteCommand,
  clearCommand,
  restoreCommand,
  proposeCommand,
  acceptCommand,
  exportCommand,
  importCommand,
  configCommand,
  statusCommand,
  setupCommand,
  ...frontEndCommands,
];
