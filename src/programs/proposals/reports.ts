import * as Arr from "effect/Array";
import { cueNotes } from "../../schema/memory/cues.js";
import { detailsOf, pathsOf, whenOf } from "../../schema/memory/details.js";
import type { ShortId } from "../../schema/memory/ids.js";
import { withoutLocation } from "../../schema/memory/markdown.js";
import { changesOnlyCues } from "../../schema/proposals/drafts.js";
import type { Proposal, Proposed } from "../../schema/proposals/proposals.js";
import { oneLine, truncate } from "../../schema/text/text.js";
import { type DisplayOptions, type Item, okReport, type Report } from "../chat/reports.js";
import { formatRanges } from "./ranges.js";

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

export const proposalsReport = ({ proposals }: Proposed, { commandPrefix, shortId }: DisplayOptions): Report => {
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
