import type { NonEmptyReadonlyArray } from "effect/Array";
import type { CliCommand } from "../command.js";
import { clearCommand } from "./clear.js";
import { configCommand } from "./config.js";
import { deleteCommand } from "./delete.js";
import { listCommand } from "./list.js";
import { recallCommand } from "./recall.js";
import { rememberCommand } from "./remember.js";
import { statusCommand } from "./status.js";

/** In the order that the help lists them. */
export const commands: NonEmptyReadonlyArray<CliCommand> = [
  rememberCommand,
  listCommand,
  recallCommand,
  deleteCommand,
  clearCommand,
  configCommand,
  statusCommand,
];
