import * as Effect from "effect/Effect";
import { clearMemories } from "../delete.js";
import { inPool } from "../pools.js";
import { command } from "./command.js";
import type { ChatCommand } from "./shared.js";
import { globalOption, outcomeReport, purge } from "./shared.js";

export const clearCommand: ChatCommand = command({
  name: "clear",
  args: "",
  summary: "Move all of this project's memories to the trash",
  example: "clear",
  options: { purge, global: globalOption },
  run: ({ option }) => inPool(option("global"))(clearMemories({ purge: option("purge") })),
  report: (outcome, { option }) =>
    Effect.map(outcomeReport(outcome), (report) =>
      option("global") ? { ...report, rows: report.rows.with(0, "Cleared global memories.") } : report,
    ),
});
