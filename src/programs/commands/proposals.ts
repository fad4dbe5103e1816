import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { binaryName } from "../../schema/agents.js";
import { type MemoryError, usage } from "../../schema/errors.js";
import { cueNotes } from "../../schema/memory/cues.js";
import { detailsOf, pathsOf, whenOf } from "../../schema/memory/details.js";
import { changesOnlyCues } from "../../schema/memory/drafts.js";
import type { ShortId } from "../../schema/memory/ids.js";
import { withoutLocation } from "../../schema/memory/markdown.js";
import { limits, type Memory } from "../../schema/memory.js";
import type { AcceptOutcome } from "../../schema/outcomes.js";
import { type Proposal, type Proposed, proposalLimits } from "../../schema/proposals.js";
import { counted, oneLine, truncate } from "../../schema/text/text.js";
import type { Proposing } from "../../services/capabilities.js";
import { type DisplayOptions, displayOptions } from "../memories/pools.js";
import {
  type AcceptedMany,
  acceptEach,
  acceptForTeam,
  acceptMany,
  formatRanges,
  parseRanges,
} from "../proposals/accept.js";
import { discardProposals, type ProposedFromFiles, propose, proposeFromFiles } from "../proposals/propose.js";
import { type ChatCommand, command, flag, noArgs, repeated, takes } from "./command.js";
import { type Item, okReport, type Report, reportOf } from "./reports.js";

export const proposalItem = (proposal: Proposal, shortId: ShortId): Item => ({
  label: `${proposal.number}.`,
  tags: [proposal.category, proposal.source, ...(proposal.suggestedBy ? ["suggested by the agent"] : [])],
  text: proposal.content,
  notes: [
    ...cueNotes(proposal),
    ...(proposal.replaces ? [oneLine(`Replaces ${shortId(proposal.replaces)}: ${proposal.replacedText}`)] : []),
    `Evidence: ${proposal.evidence}`,
    ...proposal.warnings.map((warning) => `Warning: ${warning}`),
  ],
});

/** Suggested cues, one memory a row. */
const cueTable = (proposals: ReadonlyArray<Proposal>): ReadonlyArray<string> => {
  const cells = proposals.map((proposal) => [
    `${proposal.number}.`,
    truncate(oneLine(withoutLocation(proposal.content)), 48),
    oneLine(pathsOf(proposal).join(" ")),
    oneLine(whenOf(proposal).join(" ")),
    oneLine(detailsOf(proposal).before.join(", ")),
  ]);
  const rows = [["", "Memory", "paths", "when", "before"], ...cells];
  const widthOf = (column: number): number => Math.min(48, Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join("  ")
      .trimEnd(),
  );
};

const proposalsReport = ({ proposals }: Proposed, { commandPrefix, shortId }: DisplayOptions): Report => {
  if (proposals.length === 0) return okReport("No durable memory proposals found.");
  const [texts, cues] = Arr.partition(proposals, changesOnlyCues);
  const rows = [
    ...texts.map((proposal) => proposalItem(proposal, shortId)),
    ...(cues.length > 0
      ? [
          "The agent suggests these cues:",
          ...cueTable(cues),
          `Take them all with: ${commandPrefix} accept ${formatRanges(cues.map(({ number }) => number))}`,
        ]
      : []),
    `Nothing is saved until you run: ${commandPrefix} accept N${proposals.length > 2 ? " (or N-M, or --all)" : ""}`,
  ];
  return { ...okReport(), rows };
};

const suggestHint = "An agent finds far more in its own conversation. Ask it with :memory suggest";

type ProposeResult = { readonly _tag: "Discarded" } | ({ readonly _tag: "Proposed" } & (Proposed | ProposedFromFiles));

export const proposeCommand: ChatCommand = command({
  name: "propose",
  args: noArgs,
  summary: "List suggestions, and what the latest conversation settled",
  example: "propose --from ../wiki/conventions.md",
  options: {
    from: repeated("PATH", "Markdown, a folder, a transcript, or - (repeatable)"),
    discard: flag("Drop the current list"),
  },
  run: ({ option }): Effect.Effect<ProposeResult, MemoryError, Proposing> =>
    Effect.gen(function* () {
      const from = option("from");
      if (option("discard") && from) return yield* usage("Give --discard without --from.");
      if (option("discard")) return yield* Effect.as(discardProposals, { _tag: "Discarded" } as const);
      return { _tag: "Proposed", ...(yield* from ? proposeFromFiles(from) : propose()) } as const;
    }),
  json: (result) => ({
    proposals: result._tag === "Proposed" ? result.proposals : [],
    ...("files" in result && result.files.length > 0 && { files: result.files }),
  }),
  report: (result) =>
    Effect.map(displayOptions, (display) => {
      if (result._tag === "Discarded") return okReport("Discarded the proposal list.");
      const { files = [], warnings = [] } = "files" in result ? result : {};
      const { rows } = proposalsReport(result, display);
      if (files.length > 0)
        return { ok: true, rows: [...files.map((file) => oneLine(`Read ${file}.`)), ...rows], warnings };
      return result.proposals.length === 0
        ? { ok: true, rows, warnings: [...warnings, suggestHint] }
        : { ok: true, rows: [...rows, suggestHint], warnings };
    }),
});

/** More ids than this make too long a command. */
const maxIds = 8;

const manyReport = (
  { outcomes, added, replaced, edited, left, passedOver, warnings }: AcceptedMany,
  display: DisplayOptions,
): Report => {
  const { commandPrefix, shortId } = display;
  const refused = outcomes.find(({ _tag }) => _tag === "NoSuchProposal");
  if (refused) return reportOf(refused, display);
  const idsOf = (memories: ReadonlyArray<Memory>): string => memories.map(({ id }) => shortId(id)).join(" ");
  const changed = [...replaced, ...edited];
  const times = [...new Set(added.map(({ timestamp }) => `--saved-at ${timestamp}`))];
  // A bare `restore` undoes the latest change, so it must come first.
  const undo = [
    ...(changed.length > maxIds ? ["restore"] : []),
    ...(added.length > 0 ? [`delete ${added.length > maxIds ? times.join(" ") : idsOf(added)}`] : []),
    ...(changed.length > 0 && changed.length <= maxIds ? [`restore ${idsOf(changed)}`] : []),
  ]
    .map((words) => `${commandPrefix} ${words}`)
    .join(commandPrefix === binaryName ? " && " : ", then ");
  const done = [
    ...(added.length > 0 || edited.length === 0 ? [`Saved ${counted(added.length)}.`] : []),
    ...(edited.length > 0 ? [`Gave cues to ${counted(edited.length)}.`] : []),
  ];
  const unsaved = (numbers: ReadonlyArray<number>, why: string): ReadonlyArray<string> =>
    numbers.length === 0
      ? []
      : [`${counted(numbers.length, "proposal is", "proposals are")} left (${formatRanges(numbers)}): ${why}`];
  return {
    ...okReport(...done, ...(undo ? ["Undo that with:", `  ${undo}`] : [])),
    warnings: [
      ...unsaved(passedOver, "--all passes over what carries a warning or replaces a text. Accept those by number."),
      ...unsaved(
        left,
        `saving many at once stops ${proposalLimits.spareRoom} short of the cap of ${limits.memories}. Delete some memories, or accept single numbers.`,
      ),
      ...warnings,
    ],
  };
};

type AcceptResult = AcceptOutcome | ({ readonly _tag: "Reviewed" } & (Pick<AcceptedMany, "outcomes"> | AcceptedMany));

export const acceptCommand: ChatCommand = command({
  name: "accept",
  args: takes("[N|N-M...]", 0),
  summary: "Save proposals by number, or go through them one by one",
  example: "accept 1 3-7",
  options: {
    all: flag("Every proposal that has no warning and replaces no text"),
    team: flag("Save to the team's Markdown"),
  },
  run: ({ option, words }): Effect.Effect<AcceptResult, MemoryError, Proposing> =>
    Effect.gen(function* () {
      if (option("all") && words.length > 0) return yield* usage("Give numbers or --all, not both.");
      const given = option("all") ? undefined : yield* parseRanges(words);
      if (option("team")) return { _tag: "Reviewed", outcomes: yield* acceptForTeam(given?.ranges ?? "all") } as const;
      if (!given?.isPlain) return { _tag: "Reviewed", ...(yield* acceptMany(given?.ranges ?? "all")) } as const;
      const outcomes = yield* acceptEach(given.ranges.map(([number]) => number));
      return outcomes[0] && outcomes.length === 1 ? outcomes[0] : ({ _tag: "Reviewed", outcomes } as const);
    }),
  json: (result) => (result._tag === "Reviewed" ? result.outcomes : result),
  report: (result) =>
    Effect.map(displayOptions, (display) =>
      "added" in result
        ? manyReport(result, display)
        : (result._tag === "Reviewed" ? result.outcomes : [result]).map((one) => reportOf(one, display)),
    ),
});
