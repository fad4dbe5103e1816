import { byteLength } from "../text/text.js";
import { cuesOf } from "./cues.js";
import { isPinned, isPrivate } from "./details.js";
import { type Change, limits, type Memory, type RemovalReason, type TrashEntry } from "./memory.js";
import { poolKindOf } from "./pools.js";
import { toMillis } from "./versions.js";

/** A key that is equal for two memories that look the same to the person. */
export const versionOf = (memory: Memory): string =>
  JSON.stringify([memory.id, memory.content, memory.category, isPinned(memory), isPrivate(memory), cuesOf(memory)]);

export const byAge = (a: Memory, b: Memory): number => toMillis(a.timestamp) - toMillis(b.timestamp);

/** The oldest unpinned candidates, to evict when `added` memories join `count` others. Never more than are added. */
export const overflow = (candidates: ReadonlyArray<Memory>, count: number, added: number): ReadonlyArray<Memory> =>
  candidates
    .filter((memory) => !isPinned(memory))
    .sort(byAge)
    .slice(0, Math.max(0, Math.min(added, count + added - limits.memories)));

export interface Applied {
  readonly memories: ReadonlyArray<Memory>;
  readonly displaced: ReadonlyArray<{ readonly memory: Memory; readonly reason: RemovalReason }>;
}

export const applyChange = (before: ReadonlyArray<Memory>, change: Change): Applied => {
  const { append = [], put = [], remove = [], removedAs = "deleted", replacedAs = "edited" } = change;
  const removed = new Set(remove.map((memory) => memory.id));
  const waiting = new Map(put.map((memory) => [memory.id, memory]));
  const memories: Array<Memory> = [];
  const displaced = [...(change.trashed ?? [])];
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
 * So an entry that equals a live memory was restored, or never removed.
 */
export const withoutRestored = (
  entries: ReadonlyArray<TrashEntry>,
  live: ReadonlyArray<Memory>,
): ReadonlyArray<TrashEntry> => {
  const versions = new Set(live.map(versionOf));
  return entries.filter((entry) => !versions.has(versionOf(entry.memory)));
};

/** Whether an entry only backs up a change to the team's files, for which git is the undo. */
export const isTeamBackup = ({ memory, reason }: TrashEntry): boolean =>
  reason === "shared" || poolKindOf(memory) === "team";

/** Makes room by dropping the team's backups, then the oldest entries. The person's latest removal always stays whole. */
export const addToTrash = (
  entries: ReadonlyArray<TrashEntry>,
  added: ReadonlyArray<TrashEntry>,
): ReadonlyArray<TrashEntry> => {
  const all = [...entries, ...added];
  const sizeOf = (entry: TrashEntry): number => byteLength(JSON.stringify(entry));
  // Half of a file's limit, which leaves room for the indentation.
  let excessBytes = all.reduce((sum, entry) => sum + sizeOf(entry), -limits.fileBytes / 2);
  const dropped = new Set<TrashEntry>();
  for (const entry of [...all.filter(isTeamBackup), ...entries.filter((one) => !isTeamBackup(one))]) {
    if (all.length - dropped.size <= limits.trash && excessBytes <= 0) break;
    dropped.add(entry);
    excessBytes -= sizeOf(entry);
  }
  return all.filter((entry) => !dropped.has(entry));
};

/** Whether saving these memories would add pins beyond the limit. */
export const hasTooManyPins = (live: ReadonlyArray<Memory>, put: ReadonlyArray<Memory>): boolean => {
  const pins = new Set(live.filter(isPinned).map(({ id }) => id));
  const added = put.filter((memory) => isPinned(memory) && !pins.has(memory.id)).length;
  return added > 0 && pins.size + added > limits.pins;
};

/** A change to retry, minus the memories that other writers have since moved to the trash. */
export const remainingChange = (change: Change, since: ReadonlyArray<TrashEntry>): Change => {
  const gone = new Set(since.map(({ memory }) => versionOf(memory)));
  const isNotTrashed = (memory: Memory): boolean => !gone.has(versionOf(memory));
  return {
    ...change,
    append: (change.append ?? []).filter(isNotTrashed),
    put: (change.put ?? []).filter(isNotTrashed),
  };
};
