import { type Change, limits, type Memory, type RemovalReason, type TrashEntry } from "../memory.js";
import { hashOf } from "../text/hash.js";
import { byteLength } from "../text/text.js";
import { cuesOf } from "./cues.js";
import { detailsOf, isPinned, isPrivate, lastTouched } from "./details.js";
import { poolKindOf } from "./pools.js";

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

/** The memories after a change, and those that it removed or replaced, for the trash. */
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
  const withoutGone = (memories: ReadonlyArray<Memory> = []) => memories.filter((one) => !gone.has(versionOf(one)));
  return { ...change, append: withoutGone(change.append), put: withoutGone(change.put) };
};

// Clocks can be wrong, so each memory lists hashes of its earlier texts. Times decide only when those cannot.

const maxEarlierTexts = 20;
const clockSlackMs = 60_000;

/** Milliseconds since the epoch. An invalid time gives 0, and so sorts first. */
export const toMillis = (time: string): number => Date.parse(time) || 0;

export const writtenAt = (memory: Memory): string => detailsOf(memory).editedAt ?? lastTouched(memory);

/** Stamps a memory that was changed at `now`. `editedAt` moves only if the text changed. */
export const revised = (old: Memory, next: Memory, now: string): Memory =>
  next.content === old.content
    ? { ...next, updatedAt: now, editedAt: writtenAt(old) }
    : {
        ...next,
        updatedAt: now,
        editedAt: now,
        was: [...detailsOf(old).was, hashOf(old.content, 8)].slice(-maxEarlierTexts),
      };

/** The 1-based position of this text among the memory's earlier texts, or 0 if it is not one. */
export const positionInHistory = (memory: Memory, content: string): number =>
  detailsOf(memory).was.lastIndexOf(hashOf(content, 8)) + 1;

/** Whether `other` is a later version of a memory than `current`. */
export const supersedes = (other: Memory, current: Memory, now: number): boolean => {
  // Any edit beats the original, and an edit dated in the future loses to one with a valid date.
  const rank = (memory: Memory, time: string): number =>
    time === memory.timestamp ? 0 : toMillis(time) > now + clockSlackMs ? 1 : 2;
  const by = (timeOf: (memory: Memory) => string): number =>
    (other.timestamp === current.timestamp ? rank(other, timeOf(other)) - rank(current, timeOf(current)) : 0) ||
    toMillis(timeOf(other)) - toMillis(timeOf(current));
  if (other.content === current.content) return by(lastTouched) > 0;
  const byHistory = positionInHistory(other, current.content) - positionInHistory(current, other.content);
  return (byHistory || by(writtenAt) || by(lastTouched)) > 0;
};
