import * as Effect from "effect/Effect";
import { usage } from "../../rules/options.js";
import { says } from "../../rules/reports.js";
import { parseJson } from "../../schema/json.js";
import { exportMemories } from "../export.js";
import { inPool } from "../pools.js";
import type { Command } from "./command.js";
import { command, valued } from "./command.js";
import { globalOption } from "./shared.js";

export const exportCommand: Command = command({
  name: "export",
  args: "",
  summary: "Print the memories as stable JSON, or as Markdown",
  example: "export > project-memory.json",
  options: {
    format: valued("FORMAT", "json (the default) or markdown", { choices: ["json", "markdown"] }),
    global: globalOption,
  },
  run: ({ option, isJson }) =>
    Effect.gen(function* () {
      const format = option("format") ?? "json";
      if (format === "json" || (format === "markdown" && !isJson))
        return yield* inPool(option("global"))(exportMemories(format));
      return yield* usage("--format takes json or markdown, and only json together with --json.");
    }),
  json: parseJson,
  report: (text) => Effect.succeed({ ...says(text), isVerbatim: true }),
});
