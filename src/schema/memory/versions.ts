import { hashOf } from "../text/hash.js";
import { detailsOf, lastTouched } from "./details.js";
import type { Memory } from "./memory.js";

// Clocks can be wrong, so a record lists the texts that it had before, as digests, and times decide only the rest.

const keptTexts = 20;
const clockSlackMs = 60_000;

/** A time that cannot be read is older than any other. */
export const instantOf = (time: string): number => Date.parse(time) || 0;

export const writtenAt = (memory: Memory): string => detailsOf(memory).editedAt ?? lastTouched(memory);

/** The record after a change at `now`. A change that leaves the text alone does not make the text look newer. */
export const revised = (old: Memory, next: Memory, now: string): Memory =>
  next.content === old.content
    ? { ...next, updatedAt: now, editedAt: writtenAt(old) }
    : {
        ...next,
        updatedAt: now,
        editedAt: now,
        was: [...detailsOf(old).was, hashOf(old.content, 8)].slice(-keptTexts),
      };

/** How late in the record's history it had this text, from 1. It is 0 if it never had. */
export const placeOfText = (memory: Memory, content: string): number =>
  detailsOf(memory).was.lastIndexOf(hashOf(content, 8)) + 1;

/** Whether `other` is a later version of a record than `current`. */
export const supersedes = (other: Memory, current: Memory, now: number): boolean => {
  // Any change is later than the record's creation, and a time still to come is earlier than any that has been.
  const rank = (memory: Memory, time: string): number =>
    time === memory.timestamp ? 0 : instantOf(time) > now + clockSlackMs ? 1 : 2;
  const by = (timeOf: (memory: Memory) => string): number =>
    (other.timestamp === current.timestamp ? rank(other, timeOf(other)) - rank(current, timeOf(current)) : 0) ||
    instantOf(timeOf(other)) - instantOf(timeOf(current));
  if (other.content === current.content) return by(lastTouched) > 0;
  const byHistory = placeOfText(other, current.content) - placeOfText(current, other.content);
  return (byHistory || by(writtenAt) || by(lastTouched)) > 0;
};
