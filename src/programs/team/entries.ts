import * as Arr from "effect/Array";
import { knownCategory } from "../../schema/memory/categories.js";
import { cuesOf } from "../../schema/memory/cues.js";
import { detailsOf } from "../../schema/memory/details.js";
import { derivedId } from "../../schema/memory/ids.js";
import type { Cues } from "../../schema/memory/memory.js";
import { type Fields, textOf } from "../../schema/text/json.js";
import { comparable, compareText } from "../../schema/text/text.js";
import {
  deletionOf,
  headsOf,
  mergeHistories,
  type Revision,
  revisionOf,
  stampOf,
  type Versioned,
} from "./revisions.js";

/** The fields that are shared along with the text. Pins, times and citations stay local. */
interface Labels extends Cues {
  readonly category: string;
  /** The id of the memory that this one conflicts with. */
  readonly conflicts?: string | undefined;
}

/** One version of a shared memory, as a line of the shared file holds it. A deletion has no content. */
export interface SharedEntry extends Versioned {
  readonly id: string;
  readonly content: string | undefined;
  readonly labels: Labels;
  readonly labelRevision: Revision;
}

export const labelsOf = (fields: Fields): Labels => ({
  category: knownCategory(textOf(fields.category)) ?? "project",
  ...cuesOf(fields),
  ...(detailsOf(fields).conflicts ? { conflicts: detailsOf(fields).conflicts } : {}),
});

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
    joined.set(id, winner.content === undefined ? entry : mergeLabels(entry, versions));
    for (const rival of rivals) {
      const { content, labels } = rival;
      if (content === undefined || comparable(content) === comparable(winner.content ?? "")) continue;
      add(entryFor(derivedId(`${id} ${stampOf(rival)}`), content, { ...labels, conflicts: id }));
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
