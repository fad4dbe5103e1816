import type { Memory } from "../memory.js";
import { comparable } from "../text/text.js";
import { announcesChange, givenUp } from "./data/change-words.js";
import { pathsOf } from "./details.js";
import { isExclusion } from "./globs.js";
import { countShared, type KeywordMemo, keywordsOf, termsOf } from "./keywords.js";
import { isScoped, sourceOf, textKey, textKeyOf, withoutLocation } from "./markdown.js";

const minSimilarity = 0.6;
const maxChangeTerms = 12;

/** Rules in Markdown were reviewed side by side, and neighbours share many words. So they must be nearly equal. */
const minSimilarityInMarkdown = 0.9;
/** Only the opening of a text is compared, which keeps a save quick in a store of long memories. */
const opening = (text: string): string => withoutLocation(text).replaceAll("**", "").slice(0, 300);

/** Two items of one list share their lead-in, up to its colon or full stop. That makes them siblings, and not alike. */
const sharedLeadIn = (a: string, b: string): number => {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return /^.*[:：.] /s.exec(a.slice(0, length))?.[0].length ?? 0;
};

/** The Dice coefficient: 0 for disjoint sets, 1 for equal ones. */
const dice = (a: ReadonlySet<string>, b: ReadonlySet<string>): number =>
  (2 * countShared(a, b)) / (a.size + b.size || 1);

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

/** Code spans, paths and identifiers. */
const namesIn = (text: string): ReadonlyArray<string> =>
  text.match(/`[^`]{1,100}`|\b[\w-]{1,40}[/_.][\w/.-]{0,80}\w|\b[a-z]{1,40}[A-Z]\w*/g) ?? [];

/** How many of a text's names the other text lacks. */
const countOwnNames = (text: string, other: string): number =>
  namesIn(text).filter((name) => !other.includes(name)).length;

/** How many separate stretches of words one text has that the other lacks. */
const differences = (text: string, other: ReadonlySet<string>, memo: KeywordMemo): number =>
  keywordsOf(text, memo).filter(
    ({ term }, at, all) => !other.has(term) && (at === 0 || other.has(all[at - 1]?.term ?? "")),
  ).length;

/** A correction changes one thing. Texts that each say two things of their own, as in "Test with `a`" and "Lint with `b`", are siblings. */
const areSiblings = (a: string, b: string, memo: KeywordMemo): boolean =>
  (differences(a, termsOf(b, memo), memo) > 1 && differences(b, termsOf(a, memo), memo) > 1) ||
  (countOwnNames(a, b) > 1 && countOwnNames(b, a) > 1);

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
    const shared = countShared(terms, theirs);
    if (shared === 0) return 0;
    const alike = Math.max(dice(terms, theirs), dice(words, wordsOf(other)));
    const usesDropped =
      droppedTerms.some((old) => old.every((term) => theirs.has(term))) &&
      !announcesChange.test(other) &&
      namesIn(text).filter((name) => other.includes(name)).length < 2;
    const isSameSubject =
      isChange && !/\binstead of\b/i.test(text) && shared >= 2 && dice(terms, theirs) >= minSimilarity / 2;
    // A long text may say "now" or "update" in passing.
    if (terms.size <= maxChangeTerms && (usesDropped || isSameSubject)) return minSimilarity + alike;
    return alike >= minSimilarity && areSiblings(text, other, memo) ? 0 : alike;
  };
};

/** Compares two rules in Markdown. Numbers and "not" are ignored, so that a rule and its contradiction come out alike. */
const similarityInMarkdown = (a: Memory, b: Memory, memo: KeywordMemo): number => {
  const [here, there] = [sourceOf(a), sourceOf(b)];
  const [text, other] = [a.content.slice(here?.prefixLength), b.content.slice(there?.prefixLength)];
  const wordsIn = (own: string): ReadonlySet<string> => termsOf(own.slice(0, 1000).replace(/\d+/g, ""), memo);
  const alike = dice(wordsIn(text), wordsIn(other));
  const namesDiffer = countOwnNames(text, other) > 0 && countOwnNames(other, text) > 0;
  // A short line takes its meaning from its heading.
  const isOtherSection = here?.prefixLength !== there?.prefixLength && wordsIn(text).size < 4;
  return alike < minSimilarityInMarkdown || namesDiffer || isOtherSection ? 0 : alike;
};

/** The memories that `newer` may replace, closest first: they say nearly the same, or still use what it drops. */
export const findSimilar = (
  memories: ReadonlyArray<Memory>,
  newer: Memory,
  memo: KeywordMemo = new Map(),
): ReadonlyArray<Memory> => {
  const text = opening(newer.content);
  const toNewer = similarityTo(text, memo);
  const similarity = (memory: Memory): number => {
    const other = opening(memory.content);
    if (sourceOf(memory) && sourceOf(newer)) return similarityInMarkdown(memory, newer, memo);
    const from = sharedLeadIn(text, other);
    return from === 0 ? toNewer(other) : similarityTo(text.slice(from), memo)(other.slice(from));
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
