import { isPrivate } from "../../schema/memory/details.js";
import type { Change, Memory, TrashEntry } from "../../schema/memory/memory.js";
import { positionInHistory } from "../../schema/memory/versions.js";
import { entryFor, labelsOf, labelText, type SharedEntry, tombstone } from "../../schema/team/entries.js";
import { reasonNotToShare } from "../../schema/team/read-lines.js";
import { isDeletion, isStampOf, type Revision, readRevisions, writeRevisions } from "../../schema/team/revisions.js";
import type { SyncState } from "../../schema/team/state.js";
import { printable } from "../../schema/text/text.js";

export interface LocalPool {
  readonly live: ReadonlyArray<Memory>;
  readonly trash: ReadonlyArray<TrashEntry>;
  readonly state: SyncState;
  /** The ids that another pool has or had, because they were moved there. */
  readonly movedAway?: ReadonlySet<string>;
}

export interface Withheld {
  readonly memory: Memory;
  readonly reason: string;
}

/** Finds the text and label revisions, in the file's history, of a memory that did not arrive by `sync`. */
const inferRevisions = (theirs: SharedEntry | undefined, memory: Memory): readonly [Revision, Revision] => {
  if (theirs === undefined) return [[], []];
  const matchingStamp = (revision: Revision, value: string): Revision =>
    revision.filter((stamp) => isStampOf(stamp, value)).slice(-1);
  const isLater = theirs.content !== undefined && positionInHistory(memory, theirs.content) > 0;
  const known = matchingStamp(theirs.revision, printable(memory.content).trim());
  return [
    known.length === 0 && isLater ? theirs.revision : known,
    matchingStamp(theirs.labelRevision, labelText(labelsOf(memory))),
  ];
};

/** The pool's side of a sync: an entry for each memory that may be shared, and for each deletion. */
export const ownEntries = (
  { live, trash, state }: LocalPool,
  theirs: ReadonlyMap<string, SharedEntry>,
): { readonly entries: ReadonlyArray<SharedEntry>; readonly withheld: ReadonlyArray<Withheld> } => {
  const known = new Map(Object.entries(state.revisions).map(([id, written]) => [id, readRevisions(written)]));
  const entries: Array<SharedEntry> = [];
  const withheld: Array<Withheld> = [];
  for (const memory of live.filter((memory) => !isPrivate(memory))) {
    const { id } = memory;
    const entry = entryFor(
      id,
      printable(memory.content).trim(),
      labelsOf(memory),
      ...(known.get(id) ?? inferRevisions(theirs.get(id), memory)),
    );
    const isUnchanged = state.revisions[id] === writeRevisions(entry.revision, entry.labelRevision);
    const reason = isUnchanged ? undefined : reasonNotToShare(memory);
    if (reason === undefined) entries.push(entry);
    else withheld.push({ memory, reason });
  }
  const liveIds = new Set(live.map(({ id }) => id));
  const deleted = new Set(state.deleted);
  for (const [id, [revision] = [[]]] of known) {
    if (!liveIds.has(id) && (deleted.has(id) || isDeletion(revision))) entries.push(tombstone(id, revision));
  }
  // Before a memory's first sync, only the trash knows of its deletion.
  for (const { memory, reason } of new Map(trash.map((entry) => [entry.memory.id, entry])).values()) {
    const { id } = memory;
    const [revision] =
      reason === "deleted" && !known.has(id) && !liveIds.has(id) ? inferRevisions(theirs.get(id), memory) : [[]];
    if (revision.length > 0) entries.push(tombstone(id, revision));
  }
  return { entries, withheld };
};

/** Updates the sync state after a store write. Only `delete` counts as a deletion, and a restore undoes it. */
export const afterChange = (state: SyncState, { remove = [], removedAs = "deleted", put = [] }: Change): SyncState => {
  const touched = new Set([...put, ...remove].map(({ id }) => id));
  const gone =
    removedAs === "deleted" ? remove.map(({ id }) => id).filter((id) => Object.hasOwn(state.revisions, id)) : [];
  const deleted = [...new Set([...state.deleted.filter((id) => !touched.has(id)), ...gone])];
  return deleted.join() === state.deleted.join() ? state : { ...state, deleted };
};
