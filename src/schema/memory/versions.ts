import { hashOf } from "../text/hash.js";
import { detailsOf, lastTouched } from "./details.js";
import type { Memory } from "./memory.js";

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
