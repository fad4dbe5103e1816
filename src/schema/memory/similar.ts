import { type KeywordMemo, termsOf } from "../recall/keywords.js";
import { comparable } from "../text/text.js";
import { announcesChange, givenUp } from "./data/change-words.js";
import { pathsOf } from "./details.js";
import type { Memory } from "./memory.js";

const closeEnough = 0.6;
/** Only the opening of a text is compared, which keeps a save quick in a store of long memories. */
const opening = (text: string): string => ownWords(text).slice(0, 300);

/** Without its place in the notes, which all lines of a section share. */
export const ownWords = (content: string): string => content.replace(/^(?:In [^:]{1,200}, u|U)nder ".{0,2000}?": /, "");

const dice = (a: ReadonlySet<string>, b: ReadonlySet<string>): number =>
  (2 * [...a].filter((item) => b.has(item)).length) / (a.size + b.size || 1);

const wordsOf = (text: string): ReadonlySet<string> => new Set(comparable(text).split(" "));

export const findSame = (memories: ReadonlyArray<Memory>, content: string): Memory | undefined => {
  const wanted = comparable(content);
  return memories.find((memory) => comparable(memory.content) === wanted);
};

/** What a text opens with to say where it holds: "packages/a: ..." or "In apps/web, ...". */
const scopeOf = (text: string): string | undefined =>
  /^(?:(?:in|for|under) )?`?([\w@.-]+\/[\w@./*-]*)|^([^:.]{1,60}): /i.exec(text)?.slice(1).join("").toLowerCase();

const isElsewhere = (a: Memory, b: Memory): boolean => {
  const [here, there] = [scopeOf(a.content), scopeOf(b.content)];
  if (here !== undefined && there !== undefined && here !== there && !announcesChange.test(here + there)) return true;
  const folders = (memory: Memory): ReadonlyArray<string> =>
    pathsOf(memory).map((glob) => glob.replace(/[*?[{].*/, ""));
  const [ours, theirs] = [folders(a), folders(b)];
  const overlaps = ours.some((one) => theirs.some((other) => one.startsWith(other) || other.startsWith(one)));
  return ours.length > 0 && theirs.length > 0 && !overlaps;
};

/** The memories that a text may outdate, closest first: they say nearly the same, or stand by what it gives up. */
export const findSimilar = (
  memories: ReadonlyArray<Memory>,
  newer: Memory,
  memo: KeywordMemo = new Map(),
): ReadonlyArray<Memory> => {
  const text = opening(newer.content);
  const terms = termsOf(text.replace(announcesChange, " "), memo);
  const words = wordsOf(text);
  const isChange = announcesChange.test(text);
  const given = givenUp
    .map((pattern) => [...termsOf(pattern.exec(text)?.[1] ?? "")])
    .filter(({ length }) => length > 0);

  const likeness = (other: string): number => {
    const theirs = termsOf(other, memo);
    const shared = [...terms].filter((term) => theirs.has(term)).length;
    if (shared === 0) return 0;
    const alike = Math.max(dice(terms, theirs), dice(words, wordsOf(other)));
    const standsBy = given.some((old) => old.every((term) => theirs.has(term))) && !announcesChange.test(other);
    const isSameSubject = isChange && shared >= 2 && dice(terms, theirs) >= closeEnough / 2;
    return standsBy || isSameSubject ? closeEnough + alike : alike;
  };

  return memories
    .map((memory) => ({ memory, likeness: likeness(opening(memory.content)) }))
    .filter(({ memory, likeness }) => likeness >= closeEnough && !isElsewhere(memory, newer))
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, 3)
    .map(({ memory }) => memory);
};
