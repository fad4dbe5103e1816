import * as Arr from "effect/Array";
import { knownCategory } from "../memory/categories.js";
import { cueFields } from "../memory/cues.js";
import { detailsOf, type NotesSource } from "../memory/details.js";
import { derivedId } from "../memory/ids.js";
import type { Citation, Cues } from "../memory/memory.js";
import { type Fields, textOf } from "../text/json.js";
import { comparable, compareText } from "../text/text.js";
import {
  deletionOf,
  headsOf,
  mergeHistories,
  type Revision,
  revisionOf,
  stampOf,
  type Versioned,
} from "./revisions.js";

/** The fields that `sync` shares along with the text. */
interface Labels extends Cues {
  readonly category: string;
  /** The id of the memory that this one conflicts with. */
  readonly conflicts?: string | undefined;
}

/** The fields of a line that only followers use. `sync` carries them through, and applies none to a pool. */
export interface Extras {
  readonly pinned?: true | undefined;
  readonly notes?: NotesSource | undefined;
  readonly git?: Citation | undefined;
  readonly timestamp?: string | undefined;
  readonly updatedAt?: string | undefined;
  readonly editedAt?: string | undefined;
}

export const extrasOf = (fields: Fields): Extras => {
  const { pinned, notes, git, updatedAt, editedAt } = detailsOf(fields);
  const timestamp = textOf(fields.timestamp);
  return {
    ...(pinned && { pinned }),
    ...(notes && { notes }),
    ...(git && { git: { commit: git.commit, files: git.files } }),
    ...(timestamp && { timestamp }),
    ...(updatedAt && { updatedAt }),
    ...(editedAt && { editedAt }),
  };
};

/** One version of a shared memory, as a line of the shared file holds it. A deletion has no content. */
export interface SharedEntry extends Versioned {
  readonly id: string;
  readonly content: string | undefined;
  readonly labels: Labels;
  /** A change of `extras` also moves this on. */
  readonly labelRevision: Revision;
  /** Absent in a version that comes from a pool. */
  readonly extras?: Extras | undefined;
}

export const labelsOf = (fields: Fields): Labels => {
  const details = detailsOf(fields);
  const { conflicts } = details;
  return {
    category: knownCategory(textOf(fields.category)) ?? "project",
    ...cueFields(details),
    ...(conflicts && { conflicts }),
  };
};

export const labelText = (labels: Labels): string => JSON.stringify(labelsOf({ ...labels }));

export const entryFor = (
  id: string,
  content: string,
  labels: Labels,
  known: Revision = [],
  knownLabels: Revision = [],
): SharedEntry => ({
  id,
  content,
  labels,
  revision: revisionOf(content, known),
  labelRevision: revisionOf(labelText(labels), knownLabels),
});

export const tombstone = (id: string, known: Revision): SharedEntry => ({
  id,
  content: undefined,
  labels: { category: "project" },
  revision: deletionOf(known),
  labelRevision: [],
});

/** Gives a line the stamps that its values call for. One that no longer fits its stamp was corrected by hand. */
export const restamped = (line: SharedEntry): SharedEntry =>
  line.content === undefined
    ? tombstone(line.id, line.revision)
    : { ...entryFor(line.id, line.content, line.labels, line.revision, line.labelRevision), extras: line.extras };

/** The extras of the latest lines. File hashes stay only with the text that they were recorded for. */
const mergeExtras = ({ content }: SharedEntry, versions: ReadonlyArray<SharedEntry>): Extras => {
  const lines = versions.filter(({ extras }) => extras !== undefined);
  const seen = new Set(lines.flatMap(({ labelRevision }) => labelRevision.slice(0, -1)));
  const latest = lines.filter(({ labelRevision }) => !seen.has(labelRevision.at(-1) ?? ""));
  const git = latest.find((line) => line.content === content && line.extras?.git)?.extras?.git;
  return extrasOf({ ...Object.fromEntries(latest.flatMap(({ extras = {} }) => Object.entries(extras))), git });
};

/** Gives the entry the labels of the first source, with the cues of all the sources. */
const withMergedCues = (
  entry: SharedEntry,
  sources: ReadonlyArray<{ readonly labels: Labels }>,
  seen: Revision,
): SharedEntry => {
  const labels = labelsOf({
    ...sources[0]?.labels,
    paths: [...new Set(sources.flatMap(({ labels }) => labels.paths ?? []))],
    when: [...new Set(sources.flatMap(({ labels }) => labels.when ?? []))],
  });
  return { ...entry, labels, labelRevision: revisionOf(labelText(labels), seen) };
};

/** Cues that two people changed at once are both kept. */
const mergeLabels = (entry: SharedEntry, versions: ReadonlyArray<SharedEntry>): SharedEntry => {
  const live = versions
    .filter(({ content }) => content !== undefined)
    .map(({ labels, labelRevision }) => ({ labels, revision: labelRevision }));
  const heads = headsOf(live);
  return heads[0] ? withMergedCues(entry, heads, mergeHistories(heads[0], live)) : entry;
};

/**
 * Merges the versions of each id. If one person edits while another deletes, the edit wins. Of conflicting texts one
 * keeps the id, and each other becomes a new memory, under an id that is the same in every clone.
 */
export const mergeEntries = (entries: ReadonlyArray<SharedEntry>): Map<string, SharedEntry> => {
  const versionsOf = new Map<string, Array<SharedEntry>>();
  const queue = new Set<string>();
  const add = (entry: SharedEntry): void => {
    if (!versionsOf.get(entry.id)?.push(entry)) versionsOf.set(entry.id, [entry]);
    queue.add(entry.id);
  };
  entries.forEach(add);
  const joined = new Map<string, SharedEntry>();
  for (const id of queue) {
    queue.delete(id);
    const versions = versionsOf.get(id) ?? [];
    const [winner, ...rivals] = headsOf(versions);
    if (winner === undefined) continue;
    const entry = { ...winner, revision: mergeHistories(winner, versions) };
    joined.set(
      id,
      winner.content === undefined ? entry : { ...mergeLabels(entry, versions), extras: mergeExtras(entry, versions) },
    );
    for (const rival of rivals) {
      const { content, labels } = rival;
      if (content === undefined || comparable(content) === comparable(winner.content ?? "")) continue;
      add({
        ...entryFor(derivedId(`${id} ${stampOf(rival)}`), content, { ...labels, conflicts: id }),
        extras: rival.extras,
      });
    }
  }
  return joined;
};

/**
 * Keeps one memory for each text. The lowest shared id wins, so that two clones never delete each other's copy. A
 * duplicate that was never shared is dropped without a tombstone.
 */
export const dedupeByText = (
  entries: ReadonlyMap<string, SharedEntry>,
  isShared: (id: string) => boolean,
): Map<string, SharedEntry> => {
  const result = new Map(entries);
  const live = [...entries.values()].filter(({ content }) => content !== undefined);
  for (const duplicates of Object.values(Arr.groupBy(live, ({ content = "" }) => `#${comparable(content)}`))) {
    const [kept, ...others] = duplicates.toSorted(
      (a, b) => Number(isShared(b.id)) - Number(isShared(a.id)) || compareText(a.id, b.id),
    );
    if (kept === undefined || others.length === 0) continue;
    result.set(kept.id, withMergedCues(kept, [kept, ...others], kept.labelRevision));
    for (const { id, revision } of others) {
      if (isShared(id)) result.set(id, tombstone(id, revision));
      else result.delete(id);
    }
  }
  return result;
};
