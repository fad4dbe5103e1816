import { detailsOf, isPinned, lastTouched } from "../../schema/memory/details.js";
import { limits, type Memory } from "../../schema/memory/memory.js";
import { findSimilar, ownWords } from "../../schema/memory/similar.js";
import { instantOf, writtenAt } from "../../schema/memory/versions.js";
import { type KeywordMemo, termsOf } from "../../schema/recall/keywords.js";
import type { LogEntry } from "../../schema/recall/recall.js";

export const unusedDays = 90;

/** So that a pool with a short record of use is not flooded with questions. */
const mostUnused = 10;
const mostCompared = 8;

/** When an agent was last given each memory. */
export const lastUses = (log: ReadonlyArray<LogEntry>): ReadonlyMap<string, string> =>
  new Map(log.flatMap(({ time, given }) => given.map(({ id }) => [id, time] as const)));

/** Those longest neither given, edited nor confirmed. With no record of any use, nothing can be said. */
export const longUnused = (
  memories: ReadonlyArray<Memory>,
  log: ReadonlyArray<LogEntry>,
  now: number,
): ReadonlyArray<Memory> => {
  const uses = lastUses(log);
  const activeAt = (memory: Memory): number =>
    Math.max(instantOf(lastTouched(memory)), instantOf(uses.get(memory.id) ?? ""));
  return memories
    .filter((memory) => log.length > 0 && !isPinned(memory) && now - activeAt(memory) > unusedDays * 86_400_000)
    .sort((a, b) => activeAt(a) - activeAt(b))
    .slice(0, mostUnused);
};

/** Likely duplicates and contradictions, the older first. Confirming the older after the newer was written settles one. */
export const similarPairs = (memories: ReadonlyArray<Memory>): ReadonlyArray<readonly [Memory, Memory]> => {
  const memo: KeywordMemo = new Map();
  const holders = new Map<string, Array<Memory>>();
  return memories
    .toSorted((a, b) => instantOf(writtenAt(a)) - instantOf(writtenAt(b)))
    .flatMap((newer) => {
      const shared = new Map<Memory, number>();
      for (const term of termsOf(ownWords(newer.content).slice(0, 300), memo)) {
        const earlier = holders.get(term) ?? [];
        for (const older of earlier.slice(-limits.memories)) shared.set(older, (shared.get(older) ?? 0) + 1);
        earlier.push(newer);
        holders.set(term, earlier);
      }
      const closest = [...shared]
        .sort((a, b) => b[1] - a[1])
        .slice(0, mostCompared)
        .map(([older]) => older);
      const open = closest.filter(
        (older) => detailsOf(older).updatedAt === undefined || lastTouched(older) <= writtenAt(newer),
      );
      return findSimilar(open, newer, memo).map((older) => [older, newer] as const);
    });
};
