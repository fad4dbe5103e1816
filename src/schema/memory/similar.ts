import { type KeywordMemo, termsOf } from "../recall/keywords.js";
import { comparable } from "../text/text.js";
import { announcesChange, givenUp } from "./data/change-words.js";
import { notesOf, pathsOf } from "./details.js";
import { isExclusion } from "./globs.js";
import { isScoped, sourceOf, textKey, textKeyOf, withoutLocation } from "./markdown.js";
import type { Memory } from "./memory.js";

const minSimilarity = 0.6;
/** Only the opening of a text is compared, which keeps a save quick in a store of long memories. */
const opening = (text: string): string => withoutLocation(text).slice(0, 300);

/** Two items of one list share their lead-in, up to its colon or full stop. That makes them siblings, and not alike. */
const sharedLeadIn = (a: string, b: string): number => {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return /^.*[:：.] /s.exec(a.slice(0, length))?.[0].length ?? 0;
};

/** The Dice coefficient: 0 for disjoint sets, 1 for equal ones. */
const dice = (a: ReadonlySet<string>, b: ReadonlySet<string>): number =>
  (2 * [...a].filter((item) => b.has(item)).length) / (a.size + b.size || 1);

const wordsOf = (text: string): ReadonlySet<string> => new Set(comparable(text).split(" "));

export const findSame = (memories: ReadonlyArray<Memory>, content: string): Memory | undefined => {
  const wanted = comparable(content);
  const key = textKeyOf(content);
  return memories.find((memory) =>
    sourceOf(memory) ? textKey(memory) === key && !isScoped(memory) : comparable(memory.content) === wanted,
  );
};

/** The place that a text starts by naming, as in "packages/a: ..." or "In apps/web, ...". */
const placeOf = (text: string): string | undefined =>
  /^(?:(?:in|for|under) )?`?([\w@.-]+\/[\w@./*-]*)|^([^:.]{1,60}): /i.exec(text)?.slice(1).join("").toLowerCase();

const isAboutAnotherPlace = (a: Memory, b: Memory): boolean => {
  const [here, there] = [placeOf(a.content), placeOf(b.content)];
  if (here !== undefined && there !== undefined && here !== there && !announcesChange.test(here + there)) return true;
  const folders = (memory: Memory): ReadonlyArray<string> =>
    pathsOf(memory)
      .filter((glob) => !isExclusion(glob))
      .map((glob) => glob.replace(/[*?[{].*/, ""));
  const [ours, theirs] = [folders(a), folders(b)];
  const overlaps = ours.some((one) => theirs.some((other) => one.startsWith(other) || other.startsWith(one)));
  return ours.length > 0 && theirs.length > 0 && !overlaps;
};

/** Gives a function that says how alike another text is to this one, from 0 up. */
const similarityTo = (text: string, memo: KeywordMemo): ((other: string) => number) => {
  const terms = termsOf(text.replace(announcesChange, " "), memo);
  const words = wordsOf(text);
  const isChange = announcesChange.test(text);
  const droppedTerms = givenUp
    .map((pattern) => [...termsOf(pattern.exec(text)?.[1] ?? "")])
    .filter(({ length }) => length > 0);
  return (other) => {
    const theirs = termsOf(other, memo);
    const shared = [...terms].filter((term) => theirs.has(term)).length;
    if (shared === 0) return 0;
    const alike = Math.max(dice(terms, theirs), dice(words, wordsOf(other)));
    const usesDropped =
      droppedTerms.some((old) => old.every((term) => theirs.has(term))) && !announcesChange.test(other);
    const isSameSubject = isChange && shared >= 2 && dice(terms, theirs) >= minSimilarity / 2;
    return usesDropped || isSameSubject ? minSimilarity + alike : alike;
  };
};

/** The memories that `newer` may replace, closest first: they say nearly the same, or still use what it drops. */
export const findSimilar = (
  memories: ReadonlyArray<Memory>,
  newer: Memory,
  memo: KeywordMemo = new Map(),
): ReadonlyArray<Memory> => {
  const toNewer = similarityTo(opening(newer.content), memo);
  const similarity = (memory: Memory): number => {
    const from = notesOf(memory) && notesOf(newer) ? sharedLeadIn(memory.content, newer.content) : 0;
    return (from === 0 ? toNewer : similarityTo(opening(newer.content.slice(from)), memo))(
      opening(memory.content.slice(from)),
    );
  };
  return memories
    .map((memory) => ({ memory, similarity: similarity(memory) }))
    .filter(({ memory, similarity }) => similarity >= minSimilarity && !isAboutAnotherPlace(memory, newer))
    .sort((a, b) => b.similarity - a.similarity)
    .slice(0, 3)
    .map(({ memory }) => memory);
};

/** The memory that is most likely a new version of a text. */
export const closestTo = (memories: ReadonlyArray<Memory>, text: string): Memory | undefined =>
  findSimilar(memories, { id: "", category: "", timestamp: "", content: text })[0];
