import { type Keyword, mainSpelling, nonAscii, withoutAccents } from "../../schema/recall/keywords.js";
import { relatedTo } from "./matching.js";
import { familyOf, type MemoryIndex, relativesOf } from "./memory-index.js";

// A process that recalls once need only index the memories that could match. These cheap tests pass all of those.

/** Without what parts words, since "rate limit" matches "ratelimit". */
const squeezed = (text: string): string =>
  (nonAscii.test(text) ? withoutAccents(text.normalize("NFKC")) : text)
    .toLowerCase()
    .replace(/[^a-z\d+#\u0080-\uffff]+/g, "");

/** What the forms of a term start with. Stemming can add an "e", turn "y" into "i" or "ie", and "bility" into "bl". */
const prefixesOf = (term: string): ReadonlyArray<string> =>
  [term, ...[...mainSpelling].filter(([, main]) => term.endsWith(main)).map(([other]) => other)].map((form) =>
    squeezed(form.replace(/(?<=.)(?:le?|ie?|e)$/, "").slice(0, 5)),
  );

/** What a text must hold to match these keywords, or to show that one has a relative. */
export const searchPrefixes = (keywords: ReadonlyArray<Keyword>): ReadonlyArray<string> =>
  keywords.flatMap(({ word, term, compound = term }) => [
    ...[...new Set([term, compound, ...relatedTo(term)])].flatMap(prefixesOf),
    squeezed(familyOf(word) ?? term),
  ]);

export const holdsAny = (openings: ReadonlyArray<string>): ((text: string) => boolean) => {
  const anyOpening = new RegExp([...new Set(openings)].join("|").replaceAll("+", "\\+"));
  return (text) => openings.length > 0 && anyOpening.test(squeezed(text));
};

/** Only an index tells that "linter" is kin to "lint". Gives the openings of such relatives that are still lacking. */
export const missingPrefixes = (
  index: MemoryIndex,
  keywords: ReadonlyArray<Keyword>,
  openings: ReadonlyArray<string>,
): ReadonlyArray<string> => {
  const isCovered = holdsAny(openings);
  return keywords
    .flatMap((keyword) => relativesOf(index, keyword))
    .flatMap(prefixesOf)
    .filter((opening) => !isCovered(opening));
};
