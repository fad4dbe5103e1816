import * as Effect from "effect/Effect";
import { usage } from "../../schema/errors.js";
import type { ShortId } from "../../schema/memory/ids.js";
import type { Memory } from "../../schema/memory/memory.js";
import { counted } from "../../schema/text/text.js";
import { command, flag, takes } from "../chat/command.js";
import type { ChatCommand } from "../chat/common-options.js";
import { type DisplayOptions, type Item, memoryItem, type Report, refusal, reportOf } from "../chat/reports.js";
import { displayOptions } from "../memories/pools.js";
import { followTeam, type Handover, type TeamStatus, teamStatus } from "./follow.js";
import { shareMemories } from "./share.js";

// A chat command's outcome is one of a released union, so both commands give "Listed", with the memories concerned.

const maxShown = 30;

const section = (title: string, memories: ReadonlyArray<Memory>, shortId: ShortId): ReadonlyArray<string | Item> =>
  memories.length === 0
    ? []
    : [
        title,
        ...memories.slice(0, maxShown).map((memory) => memoryItem(memory, shortId)),
        ...(memories.length > maxShown ? [`… and ${memories.length - maxShown} more.`] : []),
      ];

const handoverRows = (handover: Handover, { shortId, commandPrefix }: DisplayOptions): ReadonlyArray<string | Item> => [
  ...(handover.trashed.length > 0
    ? [
        `Moved ${counted(handover.trashed.length, "copy", "copies")} that sync had made to your trash. The file takes their place.`,
      ]
    : []),
  ...section(
    `These lose your pin. Pin one for the whole team with: ${commandPrefix} edit --pin ID`,
    handover.lostPins,
    shortId,
  ),
  ...section(
    `You deleted these after your last sync, and the file still has them. Delete one for the team with: ${commandPrefix} delete ID`,
    handover.unsyncedDeletions,
    shortId,
  ),
  ...section(
    "These were synced, but this branch's file lacks them, so they stay your own:",
    handover.notInFile,
    shortId,
  ),
  ...section("You changed these and the team deleted them, so they stay your own:", handover.deletedByTeam, shortId),
];

const teamReport = (status: TeamStatus | (TeamStatus & Handover), display: DisplayOptions): Report => {
  const { isFollowed, file, memories, hiding, warnings } = status;
  const { shortId, commandPrefix } = display;
  const holds = `In this checkout it holds ${counted(memories.length)}`;
  const rows = isFollowed
    ? [
        `Team memories are on: your agents get what is checked out in ${file}`,
        ...(memories.length === 0
          ? [`${holds}. Add some with: ${commandPrefix} share ID`]
          : "trashed" in status
            ? section(`${holds}:`, memories, shortId)
            : [`${holds}. See them with: ${commandPrefix} list --team`]),
        ...("trashed" in status ? handoverRows(status, display) : []),
        ...section(
          `Your own version of these hides the team's. Give the team yours with ${commandPrefix} share ID, or take theirs with ${commandPrefix} delete ID:`,
          hiding,
          shortId,
        ),
      ]
    : [
        `Team memories are off: your agents get nothing from ${file}`,
        `${holds}. Follow it with: ${commandPrefix} team on`,
      ];
  return { ok: true, rows, warnings };
};

export const teamCommand: ChatCommand = command({
  name: "team",
  args: takes("[on | off]", 0, 1),
  choices: ["on", "off"],
  summary: "Follow the memories that this repository shares, or stop",
  example: "team on",
  options: {},
  run: ({ words: [word] }) =>
    Effect.gen(function* () {
      const choice = word?.toLowerCase();
      if (choice !== undefined && choice !== "on" && choice !== "off")
        return yield* usage("team takes on, off or nothing.");
      const status = yield* choice === undefined ? teamStatus : followTeam(choice === "on");
      return { _tag: "Listed", memories: status.isFollowed ? status.memories : [], status } as const;
    }),
  json: ({ status }) => status,
  report: ({ status }) => Effect.map(displayOptions, (display) => teamReport(status, display)),
});

export const shareCommand: ChatCommand = command({
  name: "share",
  args: takes("[ID...]", 0),
  summary: "Move memories of yours into the team's file",
  example: "share 18d51c0d",
  options: { all: flag("Every memory of this project that is not private") },
  run: ({ option, words }) =>
    Effect.gen(function* () {
      if (option("all") === words.length > 0) return yield* usage("share takes either ids or --all.");
      const outcome = yield* shareMemories(option("all") ? { all: true } : words);
      return outcome._tag === "Shared" ? ({ _tag: "Listed", memories: outcome.memories, outcome } as const) : outcome;
    }),
  json: (result) => (result._tag === "Listed" ? result.outcome : result),
  report: (result) =>
    Effect.map(displayOptions, (display) => {
      if (result._tag !== "Listed") return reportOf(result, display);
      const { memories, refused, warnings } = result.outcome;
      const rows = section(`Shared ${counted(memories.length)}:`, memories, display.shortId);
      return [
        { ok: true, rows: rows.length > 0 ? rows : ["Nothing was shared."], warnings },
        ...refused.map(({ id, reason }) => refusal(`${display.shortId(id)} was not shared. ${reason}`)),
      ];
    }),
});
