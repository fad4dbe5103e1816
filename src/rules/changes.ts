import {
  type Change,
  type Citation,
  isPinned,
  limits,
  type Memory,
  type RemovalReason,
  type TrashEntry,
} from "../schema/memory.js";
import { compareText } from "./text.js";

/** Equal for two records that a person could not tell apart. */
const versionOf = (memory: Memory): string =>
  JSON.stringify([memory.id, memory.content, memory.category, isPinned(memory)]);

export const byAge = (a: Memory, b: Memory): number => compareText(a.timestamp, b.timestamp);

/** The oldest unpinned records, enough of them to bring `total` down to the cap. */
export const overflow = (candidates: ReadonlyArray<Memory>, total: number): ReadonlyArray<Memory> =>
  candidates
    .filter((memory) => !isPinned(memory))
    .sort(byAge)
    .slice(0, Math.max(0, total - limits.memories));

export interface Applied {
  readonly memories: ReadonlyArray<Memory>;
  readonly displaced: ReadonlyArray<{ readonly memory: Memory; readonly reason: RemovalReason }>;
}

export const applyChange = (before: ReadonlyArray<Memory>, change: Change): Applied => {
  const { append = [], put = [], remove = [], removedAs = "deleted", replacedAs = "edited" } = change;
  const removed = new Set(remove.map((memory) => memory.id));
  const waiting = new Map(put.map((memory) => [memory.id, memory]));
  const memories: Array<Memory> = [];
  const displaced: Array<Applied["displaced"][number]> = [];
  for (const memory of before) {
    const next = waiting.get(memory.id) ?? memory;
    waiting.delete(memory.id);
    if (removed.has(memory.id)) displaced.push({ memory, reason: removedAs });
    else memories.push(next);
    if (next !== memory && versionOf(next) !== versionOf(memory)) displaced.push({ memory, reason: replacedAs });
  }
  for (const memory of waiting.values()) {
    memories.splice(memories.findLastIndex((other) => byAge(other, memory) <= 0) + 1, 0, memory);
  }
  const isNew = (memory: Memory): boolean => before.every((other) => other.id !== memory.id);
  return { memories: [...memories, ...append.filter(isNew)], displaced };
};

/**
 * The trash is written before the store, and a restore does not touch it.
 * So an entry that equals a live record was restored, or never removed.
 */
export const reallyDeleted = (
  entries: ReadonlyArray<TrashEntry>,
  live: ReadonlyArray<Memory>,
): ReadonlyArray<TrashEntry> => {
  const versions = new Set(live.map(versionOf));
  return entries.filter((entry) => !versions.has(versionOf(entry.memory)));
};

/** Keeps the newest entries, and the whole of the latest operation even when it alone is over the limit. */
export const addToTrash = (
  entries: ReadonlyArray<TrashEntry>,
  added: ReadonlyArray<TrashEntry>,
): ReadonlyArray<TrashEntry> => [...entries, ...added].slice(-Math.max(limits.trash, added.length));

/** Whether putting these records would add pins beyond the limit. */
export const hasTooManyPins = (live: ReadonlyArray<Memory>, put: ReadonlyArray<Memory>): boolean => {
  const pins = new Set(live.filter(isPinned).map(({ id }) => id));
  const added = put.filter((memory) => isPinned(memory) && !pins.has(memory.id)).length;
  return added > 0 && pins.size + added > limits.pins;
};

export const withPin = ({ pinned: _, ...memory }: Memory, pinned: boolean): Memory =>
  pinned ? { ...memory, pinned } : memory;

export const withCitation = ({ git: _, ...memory }: Memory, git: Citation | undefined): Memory =>
  git ? { ...memory, git } : memory;
