import * as Effect from "effect/Effect";
import { binaryName } from "../../schema/agents/setup.js";
import { usage } from "../../schema/errors.js";
import { type ShortId, shortIds } from "../../schema/memory/ids.js";
import { limits, type Memory } from "../../schema/memory/memory.js";
import { oneLine } from "../../schema/text/text.js";
import { type Command, command, flag, takes } from "../chat/command.js";
import { globalOption } from "../chat/common-options.js";
import { type Item, memoryItem, okReport, type Report, refusal } from "../chat/reports.js";
import { chosenPool, knownMemories } from "../memories/pools.js";
import type { SyncChange } from "./plan.js";
import { previewSync, type SyncResult, sync } from "./sync.js";

const section = (title: string, moved: ReadonlyArray<SyncChange>, shortId: ShortId): ReadonlyArray<string | Item> =>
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
  const cameAs = (...changes: ReadonlyArray<SyncChange["change"]>): ReadonlyArray<SyncChange> =>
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
  const visibilityNotice = `${file} is new. Its content will be visible to whoever can read the repository or folder that holds it. Keep a memory out with: ${binaryName} edit --private ID`;
  return [
    {
      ...okReport(...rows, ...(result.isNew ? [visibilityNotice] : []), closing),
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
  args: takes("[FILE]", 0, 1),
  summary: "Share memories both ways, through a file that you commit",
  example: "sync --dry-run",
  options: { global: globalOption, "dry-run": flag("Show what would change, and change nothing") },
  run: ({ option, words: [file] }) =>
    Effect.gen(function* () {
      if (file === "" || file === "-" || (option("global") && file === undefined)) {
        return yield* usage("Name a file to sync with, as in: sync --global ~/dotfiles/memory.jsonl");
      }
      const pool = yield* chosenPool({ global: option("global") });
      return yield* option("dry-run") ? previewSync(pool, file) : sync(pool, file);
    }),
  json: ({ withheld, ...result }) => ({
    ...result,
    withheld: withheld.map(({ memory, reason }) => ({ id: memory.id, reason })),
  }),
  report: (result) => Effect.map(knownMemories, (known) => syncReport(result, known)),
});
