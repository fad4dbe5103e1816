import * as Options from "@effect/cli/Options";
import * as Effect from "effect/Effect";
import { importMemories } from "../../programs/import.js";
import { type CliCommand, defineCommand } from "../command.js";
import { bytesFrom } from "../input.js";
import { flag } from "../options.js";
import { showOutcome } from "../output.js";

export const importCommand: CliCommand = defineCommand(
  {
    name: "import",
    args: "FILE",
    summary: "Merge an export, or another pool's file",
    example: "import project-memory.json",
  },
  Options.all({ allowSecret: flag("allow-secret"), json: flag("json") }),
  ({ allowSecret, json }, [name = ""]) =>
    Effect.flatMap(bytesFrom(name), (bytes) => showOutcome(json, importMemories(bytes, { allowSecret, name }))),
);
