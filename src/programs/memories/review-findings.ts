import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { detailsOf, isPinned, lastTouched, notesFilesOf, pathsOf } from "../../schema/memory/details.js";
import { limits, type Memory } from "../../schema/memory/memory.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { findSimilar, withoutNotesPrefix } from "../../schema/memory/similar.js";
import { toMillis, writtenAt } from "../../schema/memory/versions.js";
import { type KeywordMemo, termsOf } from "../../schema/recall/keywords.js";
import type { LogEntry } from "../../schema/recall/recall.js";
import { Citations } from "../../services/Citations.js";
import { Notes } from "../../services/Notes.js";
import { draftsOfNotes } from "../proposals/propose.js";
import { lastUses } from "./list.js";

export const unusedDays = 90;

/** Limits the questions, since a short use log makes many memories look unused. */
const maxUnused = 10;

const maxCompared = 8;

/** The memories that have gone longest without being sent, edited or confirmed. An empty log gives none. */
export const longUnused = (
  memories: ReadonlyArray<Memory>,
  log: ReadonlyArray<LogEntry>,
  now: number,
): ReadonlyArray<Memory> => {
  const uses = lastUses(log);
  const activeAt = (memory: Memory): number =>
    Math.max(toMillis(lastTouched(memory)), toMillis(uses.get(memory.id) ?? ""));
  return (
    memories
      // That one person has not used a team memory says little.
      .filter((memory) => poolKindOf(memory) === "project")
      .filter((memory) => log.length > 0 && !isPinned(memory) && now - activeAt(memory) > unusedDays * 86_400_000)
      .sort((a, b) => activeAt(a) - activeAt(b))
      .slice(0, maxUnused)
  );
};

/** Likely duplicates and contradictions, the older first. Confirming the older after the newer was written settles one. */
export const similarPairs = (memories: ReadonlyArray<Memory>): ReadonlyArray<readonly [Memory, Memory]> => {
  const memo: KeywordMemo = new Map();
  const holders = new Map<string, Array<Memory>>();
  return memories
    .toSorted((a, b) => toMillis(writtenAt(a)) - toMillis(writtenAt(b)))
    .flatMap((newer) => {
      const shared = new Map<Memory, number>();
      for (const term of termsOf(withoutNotesPrefix(newer.content).slice(0, 300), memo)) {
        const earlier = holders.get(term) ?? [];
        for (const older of earlier.slice(-limits.memories)) shared.set(older, (shared.get(older) ?? 0) + 1);
        earlier.push(newer);
        holders.set(term, earlier);
      }
      const closest = [...shared]
        .sort((a, b) => b[1] - a[1])
        .slice(0, maxCompared)
        .map(([older]) => older);
      const open = closest.filter(
        (older) => detailsOf(older).updatedAt === undefined || lastTouched(older) <= writtenAt(newer),
      );
      return findSimilar(open, newer, memo).map((older) => [older, newer] as const);
    });
};

/** The files and globs of each memory that are gone, and not merely on another branch. */
export const findGone = Effect.fnUntraced(function* (memories: ReadonlyArray<Memory>) {
  const citations = yield* Citations;
  const unmatched = yield* citations.deadGlobs([...new Set(memories.flatMap(pathsOf))]);
  const dead = new Set(Arr.difference(unmatched, yield* citations.onOtherBranches(unmatched)));
  const found = yield* Effect.forEach(memories, (memory) =>
    Effect.map(citations.staleness(memory), (staleness) => ({
      memory,
      files: Arr.difference(staleness?.deleted ?? [], staleness?.elsewhere ?? []),
      globs: pathsOf(memory).filter((glob) => dead.has(glob)),
    })),
  );
  return found.filter(({ files, globs }) => files.length + globs.length > 0);
});

/** Each memory whose line of notes has changed, with the new line where there is one. */
export const findRewritten = Effect.fnUntraced(function* (memories: ReadonlyArray<Memory>) {
  const notes = yield* Notes;
  const stale = yield* notes.stale(memories);
  const files =
    stale.length === 0
      ? []
      : (yield* notes.readTracked).files.filter(({ file }) =>
          stale.some((memory) => notesFilesOf(memory).includes(file ?? "")),
        );
  const drafts = yield* draftsOfNotes(files, stale);
  return stale.map((memory) => ({ memory, rewrite: drafts.find(({ replaces }) => replaces === memory.id) }));
});
