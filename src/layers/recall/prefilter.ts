import { type Keyword, mainSpelling, nonAscii, withoutAccents } from "../../schema/memory/keywords.js";
import { familyOf, type MemoryIndex, relativesOf } from "./memory-index.js";
import { relatedTo } from "./prompt-ranking.js";

// A process that recalls once need only index the memories that could match. These cheap tests pass all of those.

/** Drops spaces and punctuation, since "rate limit" matches "ratelimit". */
const lettersOnly = (text: string): string =>
  (nonAscii.test(text) ? withoutAccents(text.normalize("NFKC")) : text)
    .toLowerCase()
    .replace(/[^a-z\d+#\u0080-\uffff]+/g, "");

/** What the forms of a term start with. Stemming can add an "e", turn "y" into "i" or "ie", and "bility" into "bl". */
const prefixesOf = (term: string): ReadonlyArray<string> =>
  [term, ...[...mainSpelling].filter(([, main]) => term.endsWith(main)).map(([other]) => other)].map((form) =>
    lettersOnly(form.replace(/(?<=.)(?:le?|ie?|e)$/, "").slice(0, 5)),
  );

/** A text can match these keywords, or a longer or shorter form of one, only if it contains one of these prefixes. */
export const searchPrefixes = (keywords: ReadonlyArray<Keyword>): ReadonlyArray<string> =>
  keywords.flatMap(({ word, term, compound = term }) => [
    ...[...new Set([term, compound, ...relatedTo(term)])].flatMap(prefixesOf),
    lettersOnly(familyOf(word) ?? term),
  ]);

export const holdsAny = (prefixes: ReadonlyArray<string>): ((text: string) => boolean) => {
  const anyPrefix = new RegExp([...new Set(prefixes)].join("|").replaceAll("+", "\\+"));
  return (text) => prefixes.length > 0 && anyPrefix.test(lettersOnly(text));
};

/** The prefixes that a second pass needs, since only the index shows that "lint" is a shorter form of "linter". */
export const missingPrefixes = (
  index: MemoryIndex,
  keywords: ReadonlyArray<Keyword>,
  prefixes: ReadonlyArray<string>,
): ReadonlyArray<string> => {
  const isCovered = holdsAny(prefixes);
  return keywords
    .flatMap((keyword) => relativesOf(index, keyword))
    .flatMap(prefixesOf)
    .filter((prefix) => !isCovered(prefix));
};
