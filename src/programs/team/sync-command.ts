import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { binaryName } from "../../schema/agents/setup.js";
import { usage } from "../../schema/errors.js";
import { type ShortId, shortIds } from "../../schema/memory/ids.js";
import { limits, type Memory } from "../../schema/memory/memory.js";
import { badLineMessages } from "../../schema/team/read-lines.js";
import { oneLine } from "../../schema/text/text.js";
import { SharedFile } from "../../services/SharedFile.js";
import { type Command, command, flag, takes } from "../chat/command.js";
import { globalOption } from "../chat/common-options.js";
import { type Item, memoryItem, okReport, type Report, refusal } from "../chat/reports.js";
import { knownMemories, ownPool } from "../memories/pools.js";
import type { SyncChange } from "./plan.js";
import { isFollowedFile, settleTeamFile } from "./settle.js";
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
  const fromOtherVersion = new Set(result.fromOtherVersion);
  const [own, relayed] = Arr.partition(wentOut, ({ id }) => fromOtherVersion.has(id));
  const rows = [
    ...(result.isFollowed ? ["You follow this file, so nothing is copied. To add a memory to it, use share."] : []),
    ...section("Came in:", cameAs("added", "edited"), shortId),
    ...section("Removed, and in the trash:", cameAs("deleted"), shortId),
    ...section("Came back, since only delete removes a memory for the team:", returned, shortId),
    ...(returned.length > 0
      ? [
          "To remove them for the team, run this and sync again:",
          `  ${binaryName} delete ${returned.map(({ id }) => shortId(id)).join(" ")}`,
        ]
      : []),
    ...section("Went out:", own, shortId),
    ...section(
      "Went out too, but these came from another version of the file, and are not your own changes:",
      relayed,
      shortId,
    ),
    ...(relayed.length > 0
      ? [
          `To keep each branch's memories apart, and let a revert stand, undo this change with git and run: ${binaryName} team on`,
        ]
      : []),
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
    ...badLineMessages(file, result.badLines, "was left as it is").map(refusal),
  ];
};

export const syncCommand: Command = command({
  name: "sync",
  args: takes("[FILE]", 0, 1),
  summary: "Resolve git conflicts in the team's file, or copy via a file",
  example: "sync --dry-run",
  options: { global: globalOption, "dry-run": flag("Show what would change, and change nothing") },
  run: ({ option, words: [file] }) =>
    Effect.gen(function* () {
      if (file === "" || file === "-" || (option("global") && file === undefined)) {
        return yield* usage("Name a file to sync with, as in: sync --global ~/dotfiles/memory.jsonl");
      }
      const shared = yield* SharedFile;
      if (option("global") && (yield* shared.isTeamFile(yield* shared.locate(file)))) {
        return yield* usage(
          "That is the team's file, and your global memories are your own. Name another, as in: sync --global ~/dotfiles/memory.jsonl",
        );
      }
      if (yield* isFollowedFile(file)) return yield* settleTeamFile(file, option("dry-run"));
      const pool = yield* ownPool(option("global"));
      return yield* option("dry-run") ? previewSync(pool, file) : sync(pool, file);
    }),
  json: ({ withheld, ...result }) => ({
    ...result,
    withheld: withheld.map(({ memory, reason }) => ({ id: memory.id, reason })),
  }),
  report: (result) => Effect.map(knownMemories, (known) => syncReport(result, known)),
});
