import * as Either from "effect/Either";
import { isPinned, lastTouched, limits, type Memory } from "../schema/memory.js";
import type { Imported } from "../schema/outcomes.js";
import { overflow, withPin } from "./changes.js";
import { checkContent } from "./content.js";
import { checkIds } from "./ids.js";
import { comparable } from "./text.js";

export interface Merge extends Omit<Imported, "_tag" | "warnings"> {
  /** Records of the file that are older than everything that the full store keeps. */
  readonly leftOut: ReadonlyArray<Memory>;
  readonly unpinned: number;
}

/** Of two versions of one id the later stands, and a text is never added twice. So a second merge changes nothing. */
export const merge = (live: ReadonlyArray<Memory>, incoming: ReadonlyArray<Memory>, allowSecret: boolean): Merge => {
  const before = new Map(live.map((memory) => [memory.id, memory]));
  const holders = new Map(live.map(({ id, content }) => [comparable(content), id]));
  const taken = new Map<string, Memory>();
  const refused: Array<Imported["refused"][number]> = [];
  let pins = live.filter(isPinned).length;
  let unpinned = 0;

  // Updates go first: one may free a text that a new record of the same file now holds.
  const isUpdate = ({ id }: Memory): number => Number(before.has(id));
  for (const record of incoming.toSorted((a, b) => isUpdate(b) - isUpdate(a))) {
    const { id } = record;
    const current = taken.get(id) ?? before.get(id);
    const key = comparable(record.content);
    if ((current && lastTouched(record) <= lastTouched(current)) || (holders.get(key) ?? id) !== id) continue;
    const content = Either.flatMap(checkIds(id), () => checkContent(record.content, allowSecret));
    if (Either.isLeft(content)) {
      refused.push({ id, reason: content.left.message });
      continue;
    }
    if (current && isPinned(current)) pins--;
    const overPinned = isPinned(record) && pins >= limits.pins;
    if (overPinned) unpinned++;
    else if (isPinned(record)) pins++;
    if (current) holders.delete(comparable(current.content));
    holders.set(key, id);
    taken.set(id, { ...(overPinned ? withPin(record, false) : record), content: content.right });
  }

  const fresh = [...taken.values()].filter(({ id }) => !before.has(id));
  const merged = [...fresh, ...live.map((memory) => taken.get(memory.id) ?? memory)];
  const dropped = new Set(fresh.length > 0 ? overflow(merged, merged.length).map(({ id }) => id) : []);
  const added = fresh.filter(({ id }) => !dropped.has(id));
  const evicted = added.length > 0 ? live.filter(({ id }) => dropped.has(id)) : [];
  return {
    added,
    updated: [...taken.values()].filter(({ id }) => before.has(id) && !(added.length > 0 && dropped.has(id))),
    evicted,
    refused,
    unchanged: incoming.length - taken.size - refused.length,
    leftOut: fresh.filter(({ id }) => dropped.has(id)),
    unpinned,
  };
};
