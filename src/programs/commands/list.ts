import * as Effect from "effect/Effect";
import { usage } from "../../rules/options.js";
import { listReport } from "../../rules/reports.js";
import { earlierPoolWarning } from "../../rules/store/pools.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import { listMemories } from "../list.js";
import { notesHints } from "../propose.js";
import { wording } from "../short-ids.js";
import { command, flag, valued } from "./command.js";
import type { ChatCommand } from "./shared.js";
import { category, globalOption } from "./shared.js";

const filters = ["stale", "deleted", "pinned", "unused"] as const;

export const listCommand: ChatCommand = command({
  name: "list",
  alias: "ls",
  args: "[WORDS...]",
  summary: "List the memories, or those that hold some words",
  example: "list -c architecture auth",
  options: {
    category,
    stale: flag("Only memories whose files or notes have changed or gone"),
    deleted: flag("Show the trash instead"),
    global: globalOption,
    pinned: flag("Only pinned memories"),
    unused: flag("Only memories that no agent has been given"),
    sort: valued("ORDER", "saved (the default), or used for the last used first", { choices: ["saved", "used"] }),
  },
  run: ({ option, words }) =>
    Effect.gen(function* () {
      const sort = option("sort") ?? "saved";
      if (sort !== "saved" && sort !== "used") return yield* usage("--sort takes saved or used.");
      const chosen = Object.fromEntries([...filters, "global" as const].map((name) => [name, option(name)]));
      const memories = yield* listMemories({ ...chosen, sort, category: option("category"), search: words.join(" ") });
      return { _tag: "Listed", memories } as const;
    }),
  json: ({ memories }) => memories,
  report: ({ memories }, { option, words }) =>
    Effect.gen(function* () {
      const isFiltered = words.length > 0 || option("category") !== undefined || filters.some((name) => option(name));
      const empty = isFiltered ? "No memories match." : `No ${option("global") ? "global" : "project"} memories saved.`;
      const report = listReport(memories, empty, (yield* wording).shortId);
      if (option("global")) return report;
      const hints = memories.length === 0 && !isFiltered ? yield* notesHints : [];
      const warnings = (yield* (yield* MemoryStore).earlierPools).map(earlierPoolWarning);
      return { ...report, rows: [...report.rows, ...hints], warnings };
    }),
});
