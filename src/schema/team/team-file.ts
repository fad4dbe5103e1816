import * as Either from "effect/Either";
import * as Record from "effect/Record";
import { binaryName } from "../agents/setup.js";
import type { FileUnreadable } from "../errors.js";
import { cuesOf } from "../memory/cues.js";
import type { Change, Memory } from "../memory/memory.js";
import { poolKindOf } from "../memory/pools.js";
import { printable } from "../text/text.js";
import {
  entryFor,
  extrasOf,
  labelsOf,
  labelText,
  mergeEntries,
  restamped,
  type SharedEntry,
  tombstone,
} from "./entries.js";
import { badLineMessages, readSharedLines, refusalReason, type SharedLine, type SharedLines } from "./read-lines.js";
import { revisionAfter } from "./revisions.js";
import { teamLimits } from "./state.js";
import { patchSharedLines } from "./write-lines.js";

/** The shared file as a follower reads it. */
export interface TeamFile extends SharedLines {
  /** One for each id, live or deleted. */
  readonly entries: ReadonlyMap<string, SharedEntry>;
  readonly memories: ReadonlyArray<Memory>;
  /** What is wrong with the file, for the person. */
  readonly warnings: ReadonlyArray<string>;
}

/** A line need not have a time, and a memory must. */
const noTime = "1970-01-01T00:00:00.000Z";

const toMemory = ({ id, content = "", labels, extras }: SharedEntry): Memory => ({
  id,
  content,
  timestamp: noTime,
  ...labels,
  ...extras,
  team: true,
});

const repeatedIds = (lines: ReadonlyArray<SharedLine>): ReadonlySet<string> => {
  const seen = new Set<string>();
  return new Set(lines.map(({ id }) => id).filter((id) => seen.has(id) || !seen.add(id)));
};

export const readTeamFile = (path: string, text: string, checksText = true): Either.Either<TeamFile, FileUnreadable> =>
  Either.map(readSharedLines(path, text, checksText), (file) => {
    const { lines, bad, markers } = file;
    const asWritten = new Map(lines.map((line) => [line.id, line]));
    const entries = asWritten.size === lines.length ? asWritten : mergeEntries(lines.map(restamped));
    const live = [...entries.values()].filter(({ content }) => content !== undefined);
    const warnings = badLineMessages(path, bad, "is not used").concat(
      markers.length > 0
        ? `${path} has conflict markers, so both sides are used. Settle them with: ${binaryName} sync`
        : [],
      live.length > teamLimits.memories
        ? `${path} holds ${live.length} memories, and only the first ${teamLimits.memories} are used. Remove some lines.`
        : [],
    );
    return { ...file, entries, memories: live.slice(0, teamLimits.memories).map(toMemory), warnings };
  });

/** The entries that only merging gives: those of an id with several lines, and the rival texts that get an id of their own. */
export const mergedEntries = ({ lines, entries }: TeamFile): ReadonlyArray<SharedEntry> => {
  const repeated = repeatedIds(lines);
  const written = new Set(lines.map(({ id }) => id));
  return [...entries.values()].filter(({ id }) => repeated.has(id) || !written.has(id));
};

const nextEntry = (memory: Memory, line: SharedEntry | undefined): SharedEntry => {
  const old = line && restamped(line);
  const entry = entryFor(
    memory.id,
    printable(memory.content).trim(),
    labelsOf(memory),
    old?.revision,
    old?.labelRevision,
  );
  const extras = extrasOf(Record.filter(memory, (value) => value !== noTime));
  const isSame = old === undefined || JSON.stringify(extras) === JSON.stringify(extrasOf({ ...old.extras }));
  return {
    ...entry,
    extras,
    ...(isSame ? {} : { labelRevision: revisionAfter(labelText(entry.labels), old.labelRevision) }),
  };
};

/** The file after a change to the team's pool: one line for each memory. A removed one leaves a deleted line. */
export const changedText = (text: string, file: TeamFile, { append = [], put = [], remove = [] }: Change): string => {
  // A line that was copied must get its own id before the line that it was copied from changes.
  const touched = new Set([...append, ...put, ...remove].map(({ id }) => id));
  const copies = file.lines.filter(({ copyOf }) => copyOf !== undefined && touched.has(copyOf));
  const entries = new Map([...copies.map(restamped), ...mergedEntries(file)].map((entry) => [entry.id, entry]));
  for (const memory of [...append, ...put]) entries.set(memory.id, nextEntry(memory, file.entries.get(memory.id)));
  for (const { id } of remove) {
    const old = file.entries.get(id);
    if (old) entries.set(id, tombstone(id, restamped(old).revision));
  }
  return patchSharedLines(text, file, [...entries.values()]);
};

const safeToSend = new WeakMap<Memory, boolean>();

/** A hook reads the team's file without checking its texts, so each is checked here before it is sent. */
export const isSafeToSend = (memory: Memory): boolean => {
  if (poolKindOf(memory) !== "team") return true;
  const isSafe = safeToSend.get(memory) ?? refusalReason(memory.content, cuesOf(memory)) === undefined;
  safeToSend.set(memory, isSafe);
  return isSafe;
};
