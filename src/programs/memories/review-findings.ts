import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { toMillis, writtenAt } from "../../schema/memory/changes.js";
import { detailsOf, isPinned, lastTouched, pathsOf } from "../../schema/memory/details.js";
import type { DeadGlob } from "../../schema/memory/globs.js";
import { type KeywordMemo, termsOf } from "../../schema/memory/keywords.js";
import { sourceOf, withoutLocation } from "../../schema/memory/markdown.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { findSimilar } from "../../schema/memory/similar.js";
import { limits, type Memory } from "../../schema/memory.js";
import type { LogEntry } from "../../schema/outcomes.js";
import { oneLine } from "../../schema/text/text.js";
import { Citations } from "../../services/Citations.js";
import { lastUses } from "./list.js";

export const unusedDays = 90;

/** Limits the questions, since a short use log makes many memories look unused. */
const maxUnused = 10;

/** A memory is compared only with those that share the most words with it. */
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
      // A team memory may be in use by other people.
      .filter((memory) => poolKindOf(memory) === "project")
      .filter((memory) => log.length > 0 && !isPinned(memory) && now - activeAt(memory) > unusedDays * 86_400_000)
      .sort((a, b) => activeAt(a) - activeAt(b))
      .slice(0, maxUnused)
  );
};

/**
 * A pair is settled once the older memory was confirmed after the newer was written. Markdown records no times, so a
 * pair with a team memory is settled once the other one was confirmed at all.
 */
const isSettled = (older: Memory, newer: Memory): boolean => {
  const wasConfirmed = (memory: Memory, since: Memory): boolean =>
    detailsOf(memory).updatedAt !== undefined && lastTouched(memory) > writtenAt(since);
  if (sourceOf(older) ?? sourceOf(newer)) return wasConfirmed(older, older) || wasConfirmed(newer, newer);
  return wasConfirmed(older, newer);
};

/** Likely duplicates and contradictions, the older first. */
export const similarPairs = (memories: ReadonlyArray<Memory>): ReadonlyArray<readonly [Memory, Memory]> => {
  const memo: KeywordMemo = new Map();
  const holders = new Map<string, Array<Memory>>();
  return memories
    .toSorted((a, b) => toMillis(writtenAt(a)) - toMillis(writtenAt(b)))
    .flatMap((newer) => {
      const shared = new Map<Memory, number>();
      for (const term of termsOf(withoutLocation(newer.content).slice(0, 300), memo)) {
        const earlier = holders.get(term) ?? [];
        for (const older of earlier.slice(-limits.memories)) shared.set(older, (shared.get(older) ?? 0) + 1);
        earlier.push(newer);
        holders.set(term, earlier);
      }
      const closest = [...shared]
        .sort((a, b) => b[1] - a[1])
        .slice(0, maxCompared)
        .map(([older]) => older);
      const open = closest.filter((older) => !isSettled(older, newer));
      return findSimilar(open, newer, memo).map((older) => [older, newer] as const);
    });
};

/** A glob of one or more memories that matches nothing. In Markdown, several memories may share the line that holds it. */
export interface GoneGlob extends DeadGlob {
  readonly memories: Arr.NonEmptyReadonlyArray<Memory>;
  readonly place: { readonly file: string; readonly line: number } | undefined;
}

export const findGoneGlobs = Effect.fnUntraced(function* (memories: ReadonlyArray<Memory>) {
  const citations = yield* Citations;
  // A nested file's own folder is not written anywhere.
  const written = memories.filter((memory) => sourceOf(memory)?.pathsLine !== 0);
  const dead = yield* citations.traceDeadGlobs([...new Set(written.flatMap(pathsOf))]);
  const placeOf = (memory: Memory): GoneGlob["place"] => {
    const source = sourceOf(memory);
    return source && { file: source.file, line: source.pathsLine };
  };
  return dead.flatMap((one) => {
    const users = written.filter((memory) => pathsOf(memory).includes(one.glob));
    const groups = Object.values(Arr.groupBy(users, (memory) => JSON.stringify(placeOf(memory) ?? memory.id)));
    return groups.map((group): GoneGlob => ({ ...one, memories: group, place: placeOf(group[0]) }));
  });
});

export const goneGlobMessage = ({ glob, renamedTo }: DeadGlob): string =>
  oneLine(`The glob ${glob} matches no file.${renamedTo ? ` Git saw a rename, so it may now be ${renamedTo}` : ""}`);

/** Each memory that cites files which are not there, with what git knows of them. */
export const findGoneFiles = Effect.fnUntraced(function* (memories: ReadonlyArray<Memory>) {
  const citations = yield* Citations;
  const found = yield* Effect.forEach(memories, (memory) =>
    Effect.map(citations.staleness(memory), (staleness) => (staleness?.deleted.length ? [{ memory, staleness }] : [])),
  );
  return found.flat();
});
