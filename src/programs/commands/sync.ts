import * as Effect from "effect/Effect";
import { usage } from "../../rules/options.js";
import { memoryItem, refusal, says } from "../../rules/reports.js";
import type { ShortId } from "../../rules/store/ids.js";
import { shortIds } from "../../rules/store/ids.js";
import type { Moved } from "../../rules/sync/plan.js";
import { oneLine } from "../../rules/text/text.js";
import { binaryName } from "../../schema/agents.js";
import type { Memory } from "../../schema/memory.js";
import { limits } from "../../schema/memory.js";
import type { Item, Report } from "../../schema/report.js";
import { inPool } from "../pools.js";
import { knownMemories } from "../short-ids.js";
import type { SyncResult } from "../sync.js";
import { previewSync, sync } from "../sync.js";
import type { Command } from "./command.js";
import { command, flag } from "./command.js";
import { globalOption } from "./shared.js";

const section = (title: string, moved: ReadonlyArray<Moved>, shortId: ShortId): ReadonlyArray<string | Item> =>
  moved.length === 0
    ? []
    : [
        title,
        ...moved.map(({ id, change, content = "" }) => ({
          label: shortId(id),
          tags: [change],
          text: oneLine(content),
          notes: [],
        })),
      ];

const syncReport = (result: SyncResult, known: ReadonlyArray<Memory>): ReadonlyArray<Report> => {
  const { file, cameIn, wentOut, noRoom, conflicts } = result;
  const shortId = shortIds([...known, ...cameIn, ...wentOut, ...noRoom]);
  const cameAs = (...changes: ReadonlyArray<Moved["change"]>): ReadonlyArray<Moved> =>
    cameIn.filter(({ change }) => changes.includes(change));
  const returned = cameAs("returned");
  const rows = [
    ...section("Came in:", cameAs("added", "edited"), shortId),
    ...section("Removed, and in the trash:", cameAs("deleted"), shortId),
    ...section("Came back, since only delete removes a memory for the team:", returned, shortId),
    ...(returned.length > 0
      ? [
          "To remove them for the team, run this and sync again:",
          `  ${binaryName} delete ${returned.map(({ id }) => shortId(id)).join(" ")}`,
        ]
      : []),
    ...section("Went out:", wentOut, shortId),
    ...section(
      `Left in the file, since a pool holds ${limits.memories} and sync evicts nothing. Delete some, and sync again:`,
      noRoom,
      shortId,
    ),
    ...conflicts.flatMap((pair) => [
      "Conflict: two people changed one memory. Both texts are kept until you choose.",
      ...pair.map((memory, at) => ({
        ...memoryItem(memory, shortId),
        notes: [`Keep only this with: ${binaryName} delete ${shortId(pair[1 - at]?.id ?? "")}`],
      })),
    ]),
  ];
  const closing = result.dryRun
    ? "This was a dry run: nothing was written."
    : result.rewritten
      ? `Wrote ${file}`
      : `${file} is up to date.`;
  const visible = `${file} is new. Its content will be visible to whoever can read the repository or folder that holds it. Keep a memory out with: ${binaryName} edit --private ID`;
  return [
    {
      ...says(...rows, ...(result.isNew ? [visible] : []), closing),
      warnings: [
        ...result.warnings,
        ...result.withheld.map(({ memory, reason }) => `${shortId(memory.id)} was not shared. ${reason}`),
      ],
    },
    ...result.badLines.map(({ number, reason }) => refusal(`Line ${number} of ${file} was left as it is. ${reason}`)),
  ];
};

export const syncCommand: Command = command({
  name: "sync",
  args: "[FILE]",
  summary: "Share memories both ways, through a file that you commit",
  example: "sync --dry-run",
  options: { global: globalOption, "dry-run": flag("Show what would change, and change nothing") },
  run: ({ option, words: [file] }) =>
    Effect.gen(function* () {
      if (file === "" || file === "-" || (option("global") && file === undefined)) {
        return yield* usage("Name a file to sync with, as in: sync --global ~/dotfiles/memory.jsonl");
      }
      return yield* inPool(option("global"))(option("dry-run") ? previewSync(file) : sync(file));
    }),
  json: ({ withheld, ...result }) => ({
    ...result,
    withheld: withheld.map(({ memory, reason }) => ({ id: memory.id, reason })),
  }),
  report: (result) => Effect.map(knownMemories, (known) => syncReport(result, known)),
});
