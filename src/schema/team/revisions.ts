import { hashOf } from "../text/hash.js";
import { compareText } from "../text/text.js";

// Versions are ordered without clocks: each has a stamp, and lists the stamps of the versions that it has seen.

/** A stamp is a count of changes and a hash of the value, as in "2.9f1c20aa". The version's own stamp comes last. */
export type Revision = ReadonlyArray<string>;

export interface Versioned {
  readonly revision: Revision;
}

export const stampOf = ({ revision }: Versioned): string => revision.at(-1) ?? "";

const countOf = (stamp: string): number => Number.parseInt(stamp, 10);

const byStamp = (a: string, b: string): number => countOf(a) - countOf(b) || compareText(a, b);

/** A stamp's count has at most nine digits. Versions are ordered by the stamps that they list, so it may stop there. */
const maxCount = 999_999_999;

const nextRevision = (seen: Revision, hash: string): Revision => {
  const count = seen.reduce((max, stamp) => Math.max(max, countOf(stamp) + 1), 0);
  return [...seen, `${Math.min(count, maxCount)}.${hash}`];
};

const valueHash = (value: string): string => hashOf(value, 8);

export const isDeletion = (revision: Revision): boolean => revision.at(-1)?.includes(".x") === true;

export const isStampOf = (stamp: string | undefined, value: string): boolean =>
  stamp?.endsWith(`.${valueHash(value)}`) === true;

/** The revision of a value that was last known at `known`: the same one, or the next if the value has changed since. */
export const revisionOf = (value: string, known: Revision): Revision =>
  isStampOf(known.at(-1), value) ? known : nextRevision(known, valueHash(value));

/** The next revision, even if the value is the same. */
export const revisionAfter = (value: string, known: Revision): Revision => nextRevision(known, valueHash(value));

export const deletionOf = (known: Revision): Revision =>
  isDeletion(known) ? known : nextRevision(known, `x${hashOf(known.at(-1) ?? "", 7)}`);

/** The versions that no other has seen, latest first. Where all have seen each other, that is the latest alone. */
export const headsOf = <Version extends Versioned>(versions: ReadonlyArray<Version>): ReadonlyArray<Version> => {
  const seen = new Set(versions.flatMap(({ revision }) => revision.slice(0, -1)));
  const latestFirst = [...new Map(versions.map((version) => [stampOf(version), version])).values()].sort(
    (a, b) => Number(isDeletion(a.revision)) - Number(isDeletion(b.revision)) || byStamp(stampOf(b), stampOf(a)),
  );
  const heads = latestFirst.filter((version) => !seen.has(stampOf(version)));
  return heads.length > 0 ? heads : latestFirst.slice(0, 1);
};

/** The winner's revision, with the stamps of all the other versions added as seen. */
export const mergeHistories = (winner: Versioned, versions: ReadonlyArray<Versioned>): Revision => [
  ...[...new Set(versions.flatMap(({ revision }) => revision))]
    .filter((stamp) => stamp !== stampOf(winner))
    .sort(byStamp),
  stampOf(winner),
];

/** The text and the labels have a revision each, so that a change to one never conflicts with a change to the other. */
export const writeRevisions = (text: Revision, labels: Revision): string =>
  [text, labels].map((stamps) => stamps.join(" ")).join("/");

export const readRevisions = (written: string): readonly [text: Revision, labels: Revision] | undefined => {
  const [text = [], labels = [], ...more] = written.split("/").map((part) => part.split(" ").filter(Boolean));
  return more.length === 0 && [...text, ...labels].every((stamp) => /^\d{1,9}\.[\da-fx]{8}$/.test(stamp))
    ? [text, labels]
    : undefined;
};
