import { categoryKey } from "../../schema/memory/categories.js";
import { toMillis } from "../../schema/memory/changes.js";
import { searchedText } from "../../schema/memory/details.js";
import { type Keyword, type KeywordMemo, keywordsOf, termOf } from "../../schema/memory/keywords.js";
import type { Memory } from "../../schema/memory.js";

/** Maps a key to positions in `memories`. */
type Postings = Map<string, Array<number>>;

export interface MemoryIndex {
  readonly memories: Array<Memory>;
  /** When each memory was saved. Parsing dates while sorting matches took a fifth of a recall. */
  readonly savedAt: Array<number>;
  readonly terms: Postings;
  /** The terms that a memory is about: those it opens with or repeats. */
  readonly subjects: Postings;
  readonly compounds: Postings;
  readonly categories: Postings;
  /** Terms by their word's opening letters, to find the longer and shorter forms of one. */
  readonly families: Map<string, Array<string>>;
}

const subjectKeywords = 4;
const maxFamilySize = 32;

export const emptyIndex = (): MemoryIndex => ({
  memories: [],
  savedAt: [],
  terms: new Map(),
  subjects: new Map(),
  compounds: new Map(),
  categories: new Map(),
  families: new Map(),
});

/** Appends a value to a key's list. Gives false, and adds nothing, if the list already ends with it. */
const addPosting = <Value>(postings: Map<string, Array<Value>>, key: string, value: Value): boolean => {
  const values = postings.get(key);
  if (values?.[values.length - 1] === value) return false;
  if (values === undefined) postings.set(key, [value]);
  else values.push(value);
  return true;
};

/** The prefix that a word must share with its longer and shorter forms. A syllable of Hangul or kana says more than a letter. */
export const familyOf = (word: string): string | undefined => {
  const code = word.charCodeAt(0);
  const length = code >= 0xac00 ? 2 : code >= 0x3000 ? 3 : code >= 0x80 ? 4 : 5;
  return word.length >= length && !/\d/.test(word) ? word.slice(0, length) : undefined;
};

const hasRoomFor = (family: ReadonlyArray<string> = [], term: string): boolean =>
  family.length < maxFamilySize && !family.includes(term);

/** A memory whose text `isWanted` refuses keeps its position and its category, but its words are not read. */
export const addToIndex = (
  index: MemoryIndex,
  memories: ReadonlyArray<Memory>,
  memo: KeywordMemo,
  isWanted: (text: string) => boolean = () => true,
): void => {
  for (const memory of memories) {
    const position = index.memories.push(memory) - 1;
    index.savedAt.push(toMillis(memory.timestamp));
    // "project" is the category of everything else, so naming it says nothing.
    if (memory.category !== "project") addPosting(index.categories, termOf(categoryKey(memory.category)), position);
    const text = searchedText(memory);
    if (!isWanted(text)) continue;
    keywordsOf(text, memo).forEach(({ word, term, compound }, at) => {
      const family = familyOf(word);
      if (family !== undefined && hasRoomFor(index.families.get(family), term))
        addPosting(index.families, family, term);
      if (!addPosting(index.terms, term, position) || at < subjectKeywords) addPosting(index.subjects, term, position);
      if (compound !== undefined) addPosting(index.compounds, compound, position);
    });
  }
};

/** Indexed terms that extend this one or that it extends: "rechnung" and "rechnungen", "odeme" and "odemeler". */
export const relativesOf = (index: MemoryIndex, { word, term }: Keyword): ReadonlyArray<string> =>
  index.families.get(familyOf(word) ?? "")?.filter((other) => other.startsWith(term) || term.startsWith(other)) ?? [];
