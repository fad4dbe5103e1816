import MiniSearch from "minisearch";
import { stem } from "porter2";

// What ours is compared with. Each takes records, and gives a function from a prompt to the ids that it injects.

const limit = 8;
const budget = 240;

const stopWords = new Set(
  `a about after all also an and any are as at be been but by can could did do does for from get had has have how i if in
into is it its just me my no not of on or our please should so that the their them then there these they this to up us
use was we were what when where which who why will with would you your`.split(/\s+/),
);

/** The same limit and budget as ours, at four characters a token. */
const injected = (ranked) => {
  let length = "## Project Context\n\n```\n```".length;
  const ids = [];
  for (const { id, content } of ranked.slice(0, limit)) {
    if (length + content.length + 3 > budget * 4) continue;
    length += content.length + 3;
    ids.push(id);
  }
  return ids;
};

export const miniSearch = (records) => {
  const index = new MiniSearch({
    fields: ["content"],
    storeFields: ["content"],
    processTerm: (term) => (stopWords.has(term.toLowerCase()) ? null : stem(term.toLowerCase())),
  });
  index.addAll(records);
  return (prompt) => injected(index.search(prompt));
};

const wordsOf = (text) =>
  new Set(
    text
      .toLowerCase()
      .match(/[a-z0-9]{2,}/g)
      ?.filter((word) => !stopWords.has(word)),
  );

/** The strict admission rule over unstemmed ASCII words, ordered by overlap and then by recency. */
export const plainRule = (records) => {
  const memories = records.map((record) => ({ ...record, words: wordsOf(record.content) })).reverse();
  return (prompt) => {
    const keywords = [...wordsOf(prompt)];
    const admitted = memories.flatMap((memory) => {
      const category = memory.category.toLowerCase();
      const hits = keywords.filter((word) => memory.words.has(word) || word === category).length;
      const enough = keywords.includes(category) || hits >= 2 || hits * 2 >= keywords.length;
      return hits > 0 && hits * 10 >= keywords.length && enough ? [{ ...memory, hits }] : [];
    });
    return injected(admitted.sort((a, b) => b.hits - a.hits));
  };
};
