import { cueFields, withCues } from "../../schema/memory/cues.js";
import { detailsOf, withoutConflict } from "../../schema/memory/details.js";
import { limits, type Memory } from "../../schema/memory/memory.js";
import { revised } from "../../schema/memory/versions.js";
import type { SyncState } from "../../schema/sync.js";
import { comparable } from "../../schema/text/text.js";
import { dedupeByText, joinEntries, labelsOf, labelText, type SharedEntry } from "./entries.js";
import { ownEntries, type Side, type Withheld } from "./own-entries.js";
import { readRevisions, stampOf, writeRevisions } from "./revisions.js";

export interface Moved {
  readonly id: string;
  readonly change: "added" | "edited" | "deleted" | "returned";
  /** A purged memory has none. */
  readonly content?: string;
}

export interface SyncPlan {
  readonly put: ReadonlyArray<Memory>;
  readonly remove: ReadonlyArray<Memory>;
  /** What the file is to hold. */
  readonly entries: ReadonlyArray<SharedEntry>;
  readonly state: SyncState;
  /** "returned" is what had left this pool in some way other than by `delete`. */
  readonly cameIn: ReadonlyArray<Moved>;
  readonly wentOut: ReadonlyArray<Moved>;
  readonly noRoom: ReadonlyArray<Moved>;
  readonly withheld: ReadonlyArray<Withheld>;
  readonly conflicts: ReadonlyArray<readonly [Memory, Memory]>;
}

const differs = (a: SharedEntry | undefined, b: SharedEntry): boolean =>
  a?.content !== b.content || (b.content !== undefined && labelText(a?.labels ?? b.labels) !== labelText(b.labels));

const recordOf = (base: Memory, { content = "", labels }: SharedEntry): Memory => {
  // A category of Nanocoder's own stays, unless somebody has chosen another.
  const category = labelsOf(base).category === labels.category ? base.category : labels.category;
  return {
    ...withCues(withoutConflict(base), { paths: [], when: [] }),
    ...cueFields(labels),
    ...(labels.conflicts ? { conflicts: labels.conflicts } : {}),
    content,
    category,
  };
};

/** Rival versions of one memory, for as long as both are there. */
export const conflictsIn = (memories: ReadonlyArray<Memory>): ReadonlyArray<readonly [Memory, Memory]> => {
  const byId = new Map(memories.map((memory) => [memory.id, memory]));
  return memories.flatMap((rival) => {
    const first = byId.get(detailsOf(rival).conflicts ?? "");
    return first && first !== rival ? [[first, rival] as const] : [];
  });
};

const outgoing = (
  theirs: SharedEntry | undefined,
  entry: SharedEntry,
  lastText: string | undefined,
): ReadonlyArray<Moved> => {
  if (!differs(theirs, entry)) return [];
  const { id, content = lastText } = entry;
  const change = entry.content === undefined ? "deleted" : theirs?.content === undefined ? "added" : "edited";
  return [{ id, change, ...(content === undefined ? {} : { content }) }];
};

/** What brings a pool and a file into agreement. Applying it and planning again gives no change. */
export const planSync = (side: Side, lines: ReadonlyArray<SharedEntry>, now: string): SyncPlan => {
  const { live, trash, state } = side;
  const theirs = joinEntries(lines);
  const own = ownEntries(side, theirs);
  const ownById = new Map(own.entries.map((entry) => [entry.id, entry]));
  const held = new Map(live.map((memory) => [memory.id, memory]));
  const revisions = new Map(Object.entries(state.revisions));
  const isUnshared = (id: string): boolean => held.has(id) && !theirs.has(id) && !revisions.has(id);
  const entries = dedupeByText(joinEntries([...lines, ...own.entries]), (id) => !isUnshared(id));

  const remove = live.filter(({ id }) => ownById.has(id) && entries.get(id)?.content === undefined);
  const byText = (memories: ReadonlyArray<Memory>): ReadonlyMap<string, Memory> =>
    new Map(memories.map((memory) => [comparable(memory.content), memory]));
  const leaving = byText(remove);
  const keptBack = byText(live.filter(({ id }) => !ownById.has(id)));
  const put: Array<Memory> = [];
  const cameIn: Array<Moved> = [];
  const noRoom: Array<Moved> = [];
  const merged = new Set<string>();
  // A text that only changes its id keeps its room.
  const staying = new Set([...entries.values()].map(({ content }) => comparable(content ?? "")));
  let room = limits.memories - live.length + remove.filter(({ content }) => !staying.has(comparable(content))).length;

  for (const entry of entries.values()) {
    const { id, content } = entry;
    const old = held.get(id);
    if (old && !ownById.has(id)) continue;
    if (content !== undefined && old === undefined) {
      const [known = []] = readRevisions(revisions.get(id) ?? "") ?? [];
      const hasLeft = known.length > 0 && !ownById.has(id);
      const isOutdated = hasLeft && known.slice(0, -1).includes(stampOf(entry));
      const wasMoved = hasLeft && side.movedAway?.has(id) && known.at(-1) === stampOf(entry);
      if (isOutdated || wasMoved || keptBack.has(comparable(content))) continue;
      const twin = leaving.get(comparable(content));
      const moved: Moved = { id, content, change: hasLeft ? "returned" : "added" };
      if (twin === undefined && room-- <= 0) {
        noRoom.push(moved);
        continue;
      }
      if (twin) merged.add(twin.id);
      else cameIn.push(moved);
      put.push(recordOf({ ...(twin ?? { content, category: entry.labels.category, timestamp: now }), id }, entry));
    } else if (content !== undefined && old !== undefined && differs(ownById.get(id), entry)) {
      put.push(revised(old, recordOf(old, entry), now));
      cameIn.push({ id, content, change: "edited" });
    }
    revisions.set(id, writeRevisions(entry.revision, entry.labelRevision));
  }

  const lastTexts = new Map(trash.map(({ memory }) => [memory.id, memory.content]));
  const removed = remove
    .filter(({ id }) => !merged.has(id))
    .map(({ id, content }): Moved => ({ id, content, change: "deleted" }));
  const after = new Map([...live, ...put].map((memory) => [memory.id, memory]));
  for (const { id } of remove) after.delete(id);
  return {
    put,
    remove,
    entries: [...entries.values()],
    state: { file: state.file, revisions: Object.fromEntries(revisions), deleted: [] },
    cameIn: [...cameIn, ...removed],
    wentOut: [...entries.values()].flatMap((entry) => outgoing(theirs.get(entry.id), entry, lastTexts.get(entry.id))),
    noRoom,
    withheld: own.withheld,
    conflicts: conflictsIn([...after.values()]),
  };
};
