import { cueFields, withCues } from "../../schema/memory/cues.js";
import { detailsOf, withoutConflict } from "../../schema/memory/details.js";
import { limits, type Memory } from "../../schema/memory/memory.js";
import { revised } from "../../schema/memory/versions.js";
import {
  dedupeByText,
  labelsOf,
  labelText,
  mergeEntries,
  restamped,
  type SharedEntry,
} from "../../schema/team/entries.js";
import type { SharedLine } from "../../schema/team/read-lines.js";
import { readRevisions, stampOf, writeRevisions } from "../../schema/team/revisions.js";
import type { SyncState } from "../../schema/team/state.js";
import { comparable } from "../../schema/text/text.js";
import { type LocalPool, ownEntries, type Withheld } from "./own-entries.js";

export interface SyncChange {
  readonly id: string;
  readonly change: "added" | "edited" | "deleted" | "returned";
  /** Absent for a purged memory. */
  readonly content?: string;
}

export interface SyncPlan {
  readonly put: ReadonlyArray<Memory>;
  readonly remove: ReadonlyArray<Memory>;
  /** The new contents of the shared file. */
  readonly entries: ReadonlyArray<SharedEntry>;
  readonly state: SyncState;
  /** "returned" marks a memory that had left this pool other than by `delete`, and is now added again. */
  readonly cameIn: ReadonlyArray<SyncChange>;
  readonly wentOut: ReadonlyArray<SyncChange>;
  /** The ids in `wentOut` that the person has not changed since the last sync: the file has gone back, or is another branch's. */
  readonly fromOtherVersion: ReadonlyArray<string>;
  readonly noRoom: ReadonlyArray<SyncChange>;
  readonly withheld: ReadonlyArray<Withheld>;
  readonly conflicts: ReadonlyArray<readonly [Memory, Memory]>;
}

const differs = (a: SharedEntry | undefined, b: SharedEntry): boolean =>
  a?.content !== b.content || (b.content !== undefined && labelText(a?.labels ?? b.labels) !== labelText(b.labels));

const applyEntry = (base: Memory, { content = "", labels }: SharedEntry): Memory => {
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

/** The pairs of conflicting memories of which both still exist. */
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
): ReadonlyArray<SyncChange> => {
  if (!differs(theirs, entry)) return [];
  const { id, content = lastText } = entry;
  const change = entry.content === undefined ? "deleted" : theirs?.content === undefined ? "added" : "edited";
  return [{ id, change, ...(content === undefined ? {} : { content }) }];
};

/** A line as `sync` takes it. Its file hashes go if its text was corrected by hand. */
export const entryOfLine = (line: SharedLine): SharedEntry => {
  const entry = restamped(line);
  const isCorrected = line.revision.length > 0 && stampOf(entry) !== stampOf(line);
  return isCorrected ? { ...entry, extras: { ...entry.extras, git: undefined } } : entry;
};

/** Plans the changes that make a pool and a file agree. Applying them and planning again gives no change. */
export const planSync = (side: LocalPool, lines: ReadonlyArray<SharedEntry>, now: string): SyncPlan => {
  const { live, trash, state } = side;
  const theirs = mergeEntries(lines);
  const own = ownEntries(side, theirs);
  const ownById = new Map(own.entries.map((entry) => [entry.id, entry]));
  const liveById = new Map(live.map((memory) => [memory.id, memory]));
  const revisions = new Map(Object.entries(state.revisions));
  const isUnshared = (id: string): boolean => liveById.has(id) && !theirs.has(id) && !revisions.has(id);
  const entries = dedupeByText(mergeEntries([...lines, ...own.entries]), (id) => !isUnshared(id));

  const remove = live.filter(({ id }) => ownById.has(id) && entries.get(id)?.content === undefined);
  const byText = (memories: ReadonlyArray<Memory>): ReadonlyMap<string, Memory> =>
    new Map(memories.map((memory) => [comparable(memory.content), memory]));
  const removedByText = byText(remove);
  const unsharedByText = byText(live.filter(({ id }) => !ownById.has(id)));
  const put: Array<Memory> = [];
  const cameIn: Array<SyncChange> = [];
  const noRoom: Array<SyncChange> = [];
  const merged = new Set<string>();
  // A memory that only changes its id frees no room.
  const staying = new Set([...entries.values()].map(({ content }) => comparable(content ?? "")));
  let room = limits.memories - live.length + remove.filter(({ content }) => !staying.has(comparable(content))).length;

  for (const entry of entries.values()) {
    const { id, content } = entry;
    const old = liveById.get(id);
    if (old && !ownById.has(id)) continue;
    if (content !== undefined && old === undefined) {
      const [known = []] = readRevisions(revisions.get(id) ?? "") ?? [];
      const hasLeft = known.length > 0 && !ownById.has(id);
      const isOlderVersion = hasLeft && known.slice(0, -1).includes(stampOf(entry));
      const wasMoved = hasLeft && side.movedAway?.has(id) && known.at(-1) === stampOf(entry);
      if (isOlderVersion || wasMoved || unsharedByText.has(comparable(content))) continue;
      const sameText = removedByText.get(comparable(content));
      const moved: SyncChange = { id, content, change: hasLeft ? "returned" : "added" };
      if (sameText === undefined && room-- <= 0) {
        noRoom.push(moved);
        continue;
      }
      if (sameText) merged.add(sameText.id);
      else cameIn.push(moved);
      put.push(
        applyEntry({ ...(sameText ?? { content, category: entry.labels.category, timestamp: now }), id }, entry),
      );
    } else if (content !== undefined && old !== undefined && differs(ownById.get(id), entry)) {
      put.push(revised(old, applyEntry(old, entry), now));
      cameIn.push({ id, content, change: "edited" });
    }
    revisions.set(id, writeRevisions(entry.revision, entry.labelRevision));
  }

  const lastTexts = new Map(trash.map(({ memory }) => [memory.id, memory.content]));
  const removed = remove
    .filter(({ id }) => !merged.has(id))
    .map(({ id, content }): SyncChange => ({ id, content, change: "deleted" }));
  const after = new Map([...live, ...put].map((memory) => [memory.id, memory]));
  for (const { id } of remove) after.delete(id);
  // Dropping a line whose text stays under another id changes nothing for the team.
  const isDuplicate = ({ id, content }: SharedEntry): boolean =>
    content === undefined && !ownById.has(id) && staying.has(comparable(theirs.get(id)?.content ?? ""));
  const wentOut = [...entries.values()]
    .filter((entry) => !isDuplicate(entry))
    .flatMap((entry) => outgoing(theirs.get(entry.id), entry, lastTexts.get(entry.id)));
  const isAsSynced = (id: string): boolean => {
    const entry = ownById.get(id);
    return entry !== undefined && state.revisions[id] === writeRevisions(entry.revision, entry.labelRevision);
  };
  return {
    put,
    remove,
    entries: [...entries.values()],
    state: { file: state.file, revisions: Object.fromEntries(revisions), deleted: [] },
    cameIn: [...cameIn, ...removed],
    wentOut,
    fromOtherVersion: wentOut.map(({ id }) => id).filter(isAsSynced),
    noRoom,
    withheld: own.withheld,
    conflicts: conflictsIn([...after.values()]),
  };
};
