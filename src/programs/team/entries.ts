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

/** What travels beside the text. Pins, times and cited files are each person's own. */
export interface Labels extends Cues {
  readonly category: string;
  /** The id of the memory of which this is a rival version. */
  readonly conflicts?: string | undefined;
}

/** One version of a shared memory. One that is deleted has no text. */
export interface SharedEntry extends Versioned {
  readonly id: string;
  readonly content: string | undefined;
  readonly labels: Labels;
  readonly labelRevision: Revision;
}

export const labelsOf = (record: Fields): Labels => ({
  category: knownCategory(textOf(record.category)) ?? "project",
  ...cuesOf(record),
  ...(detailsOf(record).conflicts ? { conflicts: detailsOf(record).conflicts } : {}),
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

const united = (first: Labels, all: ReadonlyArray<Labels>): Labels =>
  labelsOf({
    ...first,
    paths: [...new Set(all.flatMap(({ paths = [] }) => paths))],
    when: [...new Set(all.flatMap(({ when = [] }) => when))],
  });

const withLabels = (entry: SharedEntry, labels: Labels, seen: Revision): SharedEntry => ({
  ...entry,
  labels,
  labelRevision: revisionOf(labelText(labels), seen),
});

/** Cues that two people changed at once are both kept. */
const joinLabels = (entry: SharedEntry, versions: ReadonlyArray<SharedEntry>): SharedEntry => {
  const live = versions
    .filter(({ content }) => content !== undefined)
    .map(({ labels, labelRevision }) => ({ labels, revision: labelRevision }));
  const heads = headsOf(live);
  return heads[0]
    ? withLabels(
        entry,
        united(
          heads[0].labels,
          heads.map(({ labels }) => labels),
        ),
        mergeHistories(heads[0], live),
      )
    : entry;
};

/**
 * One entry for each id. An edit outlives a deletion that had not seen it. Of rival texts one keeps the id, and each
 * other becomes a memory of its own, under an id that everybody works out alike.
 */
export const joinEntries = (entries: ReadonlyArray<SharedEntry>): Map<string, SharedEntry> => {
  const versionsOf = new Map<string, Array<SharedEntry>>();
  const waiting = new Set<string>();
  const add = (entry: SharedEntry): void => {
    if (!versionsOf.get(entry.id)?.push(entry)) versionsOf.set(entry.id, [entry]);
    waiting.add(entry.id);
  };
  entries.forEach(add);
  const joined = new Map<string, SharedEntry>();
  for (const id of waiting) {
    waiting.delete(id);
    const versions = versionsOf.get(id) ?? [];
    const [winner, ...rivals] = headsOf(versions);
    if (winner === undefined) continue;
    const entry = { ...winner, revision: mergeHistories(winner, versions) };
    joined.set(id, winner.content === undefined ? entry : joinLabels(entry, versions));
    for (const rival of rivals) {
      const { content, labels } = rival;
      if (content === undefined || comparable(content) === comparable(winner.content ?? "")) continue;
      add(entryFor(derivedId(`${id} ${stampOf(rival)}`), content, { ...labels, conflicts: id }));
    }
  }
  return joined;
};

/**
 * One memory for each text. The least of the shared ids stays, so that no two people retire each other's. An id that
 * was never shared simply goes.
 */
export const dedupeByText = (
  entries: ReadonlyMap<string, SharedEntry>,
  isShared: (id: string) => boolean,
): Map<string, SharedEntry> => {
  const result = new Map(entries);
  const live = [...entries.values()].filter(({ content }) => content !== undefined);
  for (const twins of Object.values(Arr.groupBy(live, ({ content = "" }) => `#${comparable(content)}`))) {
    const [kept, ...others] = twins.toSorted(
      (a, b) => Number(isShared(b.id)) - Number(isShared(a.id)) || compareText(a.id, b.id),
    );
    if (kept === undefined || others.length === 0) continue;
    result.set(
      kept.id,
      withLabels(
        kept,
        united(
          kept.labels,
          [kept, ...others].map(({ labels }) => labels),
        ),
        kept.labelRevision,
      ),
    );
    for (const { id, revision } of others) {
      if (isShared(id)) result.set(id, tombstone(id, revision));
      else result.delete(id);
    }
  }
  return result;
};
