import * as Either from "effect/Either";
import { overflow } from "../../schema/memory/changes.js";
import { checkContent } from "../../schema/memory/content.js";
import { checkCues, cuesOf } from "../../schema/memory/cues.js";
import { isPinned, withPin } from "../../schema/memory/details.js";
import { checkIds, withUniqueIds } from "../../schema/memory/ids.js";
import { limits, type Memory, type TrashEntry, withoutDisplay } from "../../schema/memory/memory.js";
import { positionInHistory, supersedes } from "../../schema/memory/versions.js";
import type { Imported } from "../../schema/outcomes.js";
import { comparable } from "../../schema/text/text.js";

export interface Merge extends Omit<Imported, "_tag" | "warnings"> {
  /** Imported memories that did not fit, because they are older than all that the full store keeps. */
  readonly leftOut: ReadonlyArray<Memory>;
  readonly unpinned: number;
}

interface MergeOptions {
  readonly allowSecret: boolean;
  readonly now: number;
  readonly trash: ReadonlyArray<TrashEntry>;
}

/** Merges an import. The later version of an id wins and no text is added twice, so a second merge changes nothing. */
export const merge = (
  live: ReadonlyArray<Memory>,
  file: ReadonlyArray<Memory>,
  { allowSecret, now, trash }: MergeOptions,
): Merge => {
  const before = new Map(live.map((memory) => [memory.id, memory]));
  const incoming = withUniqueIds(file.map(withoutDisplay), ({ id, content }) => {
    const existing = before.get(id);
    return existing === undefined || existing.content === content || positionInHistory(existing, content) > 0;
  });
  // Release 0.1.0 stored no hashes of earlier texts, so its edits are detected from the trash.
  const editedAway = new Set(
    trash.filter(({ reason }) => reason === "edited").map(({ memory }) => `${memory.id} ${memory.content}`),
  );
  const isLater = (imported: Memory, current: Memory): boolean =>
    supersedes(imported, current, now) &&
    (imported.content === current.content ||
      positionInHistory(imported, current.content) > 0 ||
      !editedAway.has(`${imported.id} ${imported.content}`));
  const holders = new Map(live.map(({ id, content }) => [comparable(content), id]));
  const taken = new Map<string, Memory>();
  const refused: Array<Imported["refused"][number]> = [];
  let pins = live.filter(isPinned).length;
  let unpinned = 0;

  // Updates go first: one may free a text that a new memory in the same file uses.
  const isUpdate = ({ id }: Memory): number => Number(before.has(id));
  for (const imported of incoming.toSorted((a, b) => isUpdate(b) - isUpdate(a))) {
    const { id } = imported;
    const current = before.get(id);
    const key = comparable(imported.content);
    if ((current && !isLater(imported, current)) || (holders.get(key) ?? id) !== id) continue;
    const content = checkIds(id).pipe(
      Either.andThen(() => checkCues(cuesOf(imported), allowSecret)),
      Either.andThen(() => checkContent(imported.content, allowSecret)),
    );
    if (Either.isLeft(content)) {
      refused.push({ id, reason: content.left.message });
      continue;
    }
    if (current && isPinned(current)) pins--;
    const overPinned = isPinned(imported) && pins >= limits.pins;
    if (overPinned) unpinned++;
    else if (isPinned(imported)) pins++;
    if (current) holders.delete(comparable(current.content));
    holders.set(key, id);
    taken.set(id, { ...(overPinned ? withPin(imported, false) : imported), content: content.right });
  }

  const fresh = [...taken.values()].filter(({ id }) => !before.has(id));
  const merged = [...fresh, ...live.map((memory) => taken.get(memory.id) ?? memory)];
  const dropped = new Set(overflow(merged, live.length, fresh.length).map(({ id }) => id));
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
