import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { type MemoryError, usage } from "../../schema/errors.js";
import type { ShortId } from "../../schema/memory/ids.js";
import { isInTeamFolder, oldTeamFile, problemText, teamFolder } from "../../schema/memory/markdown.js";
import type { Memory } from "../../schema/memory.js";
import type { Converted, TeamStatus } from "../../schema/outcomes.js";
import { teamOnCommand } from "../../schema/slash.js";
import { counted, oneLine } from "../../schema/text/text.js";
import type { Writing } from "../../services/capabilities.js";
import { readCommandPrefix } from "../../services/Input.js";
import { Pools } from "../../services/Pools.js";
import { displayOptions } from "../memories/pools.js";
import { shareMemories } from "../team/share.js";
import { checkTeam, followTeam, teamStatus, unreadHints } from "../team/status.js";
import { type ChatCommand, type Command, command, flag, noArgs, takes } from "./command.js";
import { type Item, memoryItem, okReport, type Report, refusal, reportOf } from "./reports.js";

const maxShown = 30;

const section = (title: string, memories: ReadonlyArray<Memory>, shortId: ShortId): ReadonlyArray<string | Item> =>
  memories.length === 0
    ? []
    : [
        title,
        ...memories.slice(0, maxShown).map((memory) => memoryItem(memory, shortId)),
        ...(memories.length > maxShown ? [`… and ${memories.length - maxShown} more.`] : []),
      ];

const teamReport = (status: TeamStatus, commandPrefix: string): Report => {
  const { isFollowed, files, memories, warnings } = status;
  const [notes, ours] = Arr.partition(files, ({ file }) => isInTeamFolder(file));
  // A team may have hundreds of small files in its folder.
  const folder = { file: `${teamFolder}/`, count: ours.reduce((sum, { count }) => sum + count, 0) };
  const rows = [...(ours.length > maxShown ? [folder] : ours), ...notes].map(
    ({ file, count }) => `${String(count).padStart(5)}  ${oneLine(file)}`,
  );
  return {
    ok: true,
    rows: [
      isFollowed
        ? "Team memories are on: your agents get what is checked out."
        : `Team memories are off: your agents get none of them. Follow them with: ${teamOnCommand(commandPrefix)}`,
      `This checkout holds ${counted(memories.length)}${rows.length > 0 ? ":" : `. Add one with: ${commandPrefix} share ID`}`,
      ...rows,
      ...(files.some(({ file }) => file === oldTeamFile)
        ? [`Rewrite ${oldTeamFile} as Markdown with: ${commandPrefix} team convert`]
        : []),
      ...unreadHints(status),
    ],
    warnings,
  };
};

const convertTeam = Effect.flatMap(
  Effect.flatMap(Pools, ({ team }) => team.convert),
  (converted) =>
    converted
      ? Effect.succeed(converted)
      : usage(`This checkout has no ${oldTeamFile}, so there is nothing to convert.`),
);

export const teamCommand: ChatCommand = command({
  name: "team",
  args: takes("[on | off | convert]", 0, 1),
  choices: ["on", "off", "convert"],
  summary: "Follow the Markdown that this repository shares, or stop",
  example: "team on",
  options: {},
  run: ({ words: [word] }): Effect.Effect<Converted | ({ readonly _tag: "Team" } & TeamStatus), MemoryError, Writing> =>
    Effect.gen(function* () {
      const choice = word?.toLowerCase();
      if (choice === "convert") return yield* convertTeam;
      if (choice !== undefined && choice !== "on" && choice !== "off")
        return yield* usage("team takes on, off, convert or nothing.");
      return { _tag: "Team", ...(yield* choice === undefined ? teamStatus : followTeam(choice === "on")) } as const;
    }),
  report: (result) =>
    Effect.map(readCommandPrefix, (commandPrefix) =>
      result._tag === "Team"
        ? teamReport(result, commandPrefix)
        : {
            ...okReport(`Converted ${counted(result.count)}${result.file ? ` into ${result.file}` : ""}.`),
            warnings: result.warnings,
          },
    ),
});

export const checkCommand: Command = command({
  name: "check",
  args: noArgs,
  summary: "Find faults in the team's Markdown, for CI",
  example: "check",
  options: {},
  run: () => checkTeam,
  report: ({ ok, files, memories, problems, leftOut }) =>
    Effect.succeed([
      { ok: true, rows: problems.map(problemText), warnings: leftOut.map(problemText), isVerbatim: true },
      {
        ok,
        rows: [
          `Checked ${counted(memories)} in ${counted(files, "file", "files")}: ${counted(problems.length, "problem", "problems")}.`,
        ],
        warnings: [],
      },
    ]),
});

export const shareCommand: ChatCommand = command({
  name: "share",
  args: takes("[ID...]", 0),
  summary: "Move memories of yours into the team's Markdown",
  example: "share 18d51c0d",
  options: { all: flag("Every memory of this project that is not private") },
  run: ({ option, words }) =>
    Effect.gen(function* () {
      if (option("all") === words.length > 0) return yield* usage("share takes either ids or --all.");
      return yield* shareMemories(option("all") ? { all: true } : words);
    }),
  report: (result) =>
    Effect.map(displayOptions, (display) => {
      if (result._tag !== "Shared") return reportOf(result, display);
      const { memories, refused, warnings } = result;
      const rows = section(`Shared ${counted(memories.length)}:`, memories, display.shortId);
      return [
        { ok: true, rows: rows.length > 0 ? rows : ["Nothing was shared."], warnings },
        ...refused.map(({ id, reason }) => refusal(`${display.shortId(id)} was not shared. ${reason}`)),
      ];
    }),
});
