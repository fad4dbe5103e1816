import * as Effect from "effect/Effect";
import { listReport } from "../../rules/reports.js";
import { earlierPoolWarning } from "../../rules/store/pools.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import { listMemories } from "../list.js";
import { notesHints } from "../propose.js";
import { wording } from "../short-ids.js";
import { command, flag } from "./command.js";
import type { ChatCommand } from "./shared.js";
import { category } from "./shared.js";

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
  },
  run: ({ option, words }) =>
    Effect.gen(function* () {
      const filter = { category: option("category"), stale: option("stale"), deleted: option("deleted") };
      return { _tag: "Listed", memories: yield* listMemories({ ...filter, search: words.join(" ") }) } as const;
    }),
  json: ({ memories }) => memories,
  report: ({ memories }, { option, words }) =>
    Effect.gen(function* () {
      const isFiltered = words.length > 0 || option("category") !== undefined || option("stale") || option("deleted");
      const report = listReport(memories, isFiltered, (yield* wording).shortId);
      const hints = memories.length === 0 && !isFiltered ? yield* notesHints : [];
      return {
        ...report,
        rows: [...report.rows, ...hints],
        warnings: (yield* (yield* MemoryStore).earlierPools).map(earlierPoolWarning),
      };
    }),
});
