import type { Memory } from "../../schema/memory.js";
import { type KeywordMemo, termsOf } from "../recall/keywords.js";
import { comparable } from "../text/text.js";

const closeEnough = 0.6;
/** Only the opening of a text is compared, which keeps a save quick in a store of long memories. */
const opening = (text: string): string => text.slice(0, 300);

const dice = (a: ReadonlySet<string>, b: ReadonlySet<string>): number =>
  (2 * [...a].filter((item) => b.has(item)).length) / (a.size + b.size || 1);

const wordsOf = (text: string): ReadonlySet<string> => new Set(comparable(text).split(" "));

export const findSame = (memories: ReadonlyArray<Memory>, content: string): Memory | undefined => {
  const wanted = comparable(content);
  return memories.find((memory) => comparable(memory.content) === wanted);
};

/** The memories that say nearly the same, closest first: mostly the same keywords, or the same sentence around one. */
export const findSimilar = (memories: ReadonlyArray<Memory>, content: string): ReadonlyArray<Memory> => {
  const terms = termsOf(opening(content));
  const words = wordsOf(opening(content));
  const memo: KeywordMemo = new Map();
  const likeness = (other: string): number => {
    const shared = dice(terms, termsOf(other, memo));
    return shared === 0 ? 0 : Math.max(shared, dice(words, wordsOf(other)));
  };
  return memories
    .map((memory) => ({ memory, likeness: likeness(opening(memory.content)) }))
    .filter((found) => found.likeness >= closeEnough)
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, 3)
    .map(({ memory }) => memory);
};
