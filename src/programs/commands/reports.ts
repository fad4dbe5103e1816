import { knownCategory } from "../../schema/memory/categories.js";
import { staleLineWarning } from "../../schema/memory/copies.js";
import { cueNotes } from "../../schema/memory/cues.js";
import { isPinned, isPrivate } from "../../schema/memory/details.js";
import type { ShortId } from "../../schema/memory/ids.js";
import { fileAndLine } from "../../schema/memory/markdown.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { staleWarning } from "../../schema/memory/staleness.js";
import type { ListedMemory, Memory, Staleness } from "../../schema/memory.js";
import { isRefused, type Outcome, type RefusedOutcome } from "../../schema/outcomes.js";
import { hashOf } from "../../schema/text/hash.js";
import { preview } from "../../schema/text/secrets.js";
import { counted, forModel, oneLine } from "../../schema/text/text.js";
import type { DisplayOptions } from "../memories/pools.js";
import { bansOf, heldCommands } from "../recall/command-cues.js";

/** A memory or a proposal, as a row of a list. */
export interface Item {
  readonly label: string;
  readonly tags: ReadonlyArray<string>;
  readonly text: string;
  readonly notes: ReadonlyArray<string>;
}

/** What to tell the person, before it is laid out for a terminal, as plain text or as Markdown. */
export interface Report {
  /** False when the request was refused, in whole or in part. */
  readonly ok: boolean;
  readonly rows: ReadonlyArray<string | Item>;
  readonly warnings: ReadonlyArray<string>;
  /** The rows are data, and are printed as they are. */
  readonly isVerbatim?: boolean;
}

export const okReport = (...rows: ReadonlyArray<string | Item>): Report => ({ ok: true, rows, warnings: [] });

export const refusal = (message: string): Report => ({ ok: false, rows: [message], warnings: [] });

export const joinReports = (reports: ReadonlyArray<Report>): Report => ({
  ok: reports.every(({ ok }) => ok),
  rows: reports.flatMap(({ rows }) => rows),
  warnings: reports.flatMap(({ warnings }) => warnings),
});

export const memoryItem = (memory: Memory, shortId: ShortId): Item => ({
  label: shortId(memory.id),
  tags: [
    memory.category,
    isPinned(memory) ? "pinned" : "",
    isPrivate(memory) ? "private" : "",
    poolKindOf(memory) === "project" ? "" : poolKindOf(memory),
  ]
    .map(oneLine)
    .filter(Boolean),
  text: oneLine(memory.content),
  notes: [],
});

const quotedCommands = (commands: ReadonlyArray<string>): string => oneLine(commands.join(", "));

/** The commands that a memory holds with no cue, since its text forbids them. */
const banNotes = (memory: Memory): ReadonlyArray<string> =>
  bansOf(memory).length > 0 ? [`holds: ${quotedCommands(bansOf(memory))}`] : [];

const holdRows = (memory: Memory): ReadonlyArray<string> =>
  heldCommands(memory).length > 0
    ? [`It holds these commands once, before they run: ${quotedCommands(heldCommands(memory))}`]
    : [];

const listedItem = (memory: ListedMemory, shortId: ShortId): Item => {
  const { tags, ...item } = memoryItem(memory, shortId);
  return {
    ...item,
    tags: tags.concat(memory.deletedAs ?? []),
    notes: [
      ...(memory.file ? [fileAndLine({ file: memory.file, line: memory.line ?? 0 })] : []),
      ...cueNotes(memory),
      ...banNotes(memory),
      ...(memory.stale ? [memory.stale] : []),
      ...(memory.usedAt ? [oneLine(`last used: ${memory.usedAt.slice(0, 10)}`)] : []),
    ],
  };
};

/** Anybody may have written a stored memory, so a model sees only its content and labels that we produce. */
export const itemForModel = (
  memory: Memory,
  staleness: Staleness | undefined,
  isLineStale: boolean,
  shortId: ShortId,
): Item => ({
  label: /^[\da-f-]+$/.test(memory.id) ? shortId(memory.id) : hashOf(memory.id, 12),
  tags: [knownCategory(memory.category) ?? "project", ...(isPinned(memory) ? ["pinned"] : [])],
  text: forModel(memory.content),
  notes: [...(staleness ? [staleWarning(staleness)] : []), ...(isLineStale ? [staleLineWarning(memory)] : [])],
});

export const listReport = (memories: ReadonlyArray<ListedMemory>, ifEmpty: string, shortId: ShortId): Report => ({
  ...okReport(),
  rows: memories.length > 0 ? memories.map((memory) => listedItem(memory, shortId)) : [ifEmpty],
});

const maxRows = 20;

const rowsOf = (
  outcome: Exclude<Outcome, RefusedOutcome>,
  { shortId, commandPrefix }: DisplayOptions,
): ReadonlyArray<string> => {
  const rowPerMemory = (verb: string, memories: ReadonlyArray<Memory>): ReadonlyArray<string> =>
    memories.length > maxRows
      ? [`${verb} ${counted(memories.length)}.`]
      : memories.map(({ id }) => `${verb} memory: ${shortId(id)}`);
  switch (outcome._tag) {
    case "Saved":
      return [
        `Remembered ${outcome.memory.category} memory.`,
        `id: ${shortId(outcome.memory.id)}`,
        ...holdRows(outcome.memory),
      ];
    case "AlreadySaved":
      return [`Already saved as ${shortId(outcome.memory.id)}.`];
    case "Deleted":
      return rowPerMemory(outcome.purged ? "Purged" : "Deleted", outcome.memories);
    case "Cleared":
      return [
        "Cleared project memories.",
        ...(outcome.count === 0
          ? []
          : [
              `${counted(outcome.count)} ${outcome.purged ? "went for good." : `went to the trash. Undo that with: ${commandPrefix} restore`}`,
            ]),
      ];
    case "Restored":
      return outcome.memories.length > 0 ? rowPerMemory("Restored", outcome.memories) : ["Nothing needed restoring."];
    case "Edited":
      return [...rowPerMemory("Edited", [outcome.memory]), ...holdRows(outcome.memory)];
    case "Confirmed":
      return outcome.memories.length > 0 ? rowPerMemory("Confirmed", outcome.memories) : ["Nothing needed confirming."];
    case "Accepted":
      return [
        `Saved proposal ${outcome.number} as ${oneLine(outcome.memory.category)} memory ${shortId(outcome.memory.id)}${poolKindOf(outcome.memory) === "team" ? ", for the team" : ""}.`,
      ];
    case "Imported":
      return [
        `Imported ${counted(outcome.added.length)}: ${outcome.updated.length} more updated, ${outcome.unchanged} already here.`,
        ...outcome.refused
          .slice(0, maxRows)
          .map(
            ({ id, reason }) => `Not imported: ${/^[\da-f-]{32,}$/.test(id) ? shortId(id) : preview(id)}. ${reason}`,
          ),
        ...(outcome.refused.length > maxRows
          ? [`${counted(outcome.refused.length, "was", "were")} not imported in all.`]
          : []),
      ];
  }
};

export const reportOf = (outcome: Outcome, displayOptions: DisplayOptions): Report => {
  const warnings = "warnings" in outcome ? outcome.warnings : [];
  if (isRefused(outcome)) return { ...refusal(outcome.message), warnings };
  return {
    ok: outcome._tag !== "Imported" || outcome.refused.length === 0,
    rows: rowsOf(outcome, displayOptions),
    warnings,
  };
};
