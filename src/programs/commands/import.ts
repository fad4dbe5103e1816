import * as Effect from "effect/Effect";
import { Input } from "../../services/Input.js";
import { importMemories } from "../import.js";
import { inPool } from "../pools.js";
import type { Command } from "./command.js";
import { command } from "./command.js";
import { allowSecret, globalOption, outcomeReport } from "./shared.js";

export const importCommand: Command = command({
  name: "import",
  args: "FILE",
  summary: "Merge an export, or another pool's file",
  example: "import project-memory.json",
  options: { global: globalOption, "allow-secret": allowSecret },
  run: ({ option, words: [name = ""] }) =>
    Effect.gen(function* () {
      const bytes = yield* (yield* Input).bytes(name);
      return yield* inPool(option("global"))(importMemories(bytes, { allowSecret: option("allow-secret"), name }));
    }),
  report: outcomeReport,
});
