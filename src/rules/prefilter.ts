import { keywordsOf, mainSpelling, nonAscii, withoutAccents } from "./keywords.js";
import { relatedTo } from "./matching.js";
import { familyOf } from "./memory-index.js";

/** Past this, a prompt touches most memories anyway. */
const longestPrompt = 2000;

/** Without what parts words, since "rate limit" matches "ratelimit". */
const squeezed = (text: string): string =>
  (nonAscii.test(text) ? withoutAccents(text.normalize("NFKC")) : text)
    .toLowerCase()
    .replace(/[\0-"$-*,-/:-@[-`{-\x7f]+/g, "");

/** What every form of a term starts with. Stemming can add an "e", turn "y" into "i" or "ie", and "bility" into "bl". */
const openingOf = (term: string): string => term.replace(/(?<=.)(?:le?|ie?|e)$/, "").slice(0, 5);

/**
 * A cheap test that passes every text that could match the prompt, and few others. A process that recalls once
 * then has to read the words of only those.
 */
export const mightMatch = (prompt: string): ((text: string) => boolean) => {
  if (prompt.length > longestPrompt) return () => true;
  const openings = new Set<string>();
  for (const { word, term, compound } of keywordsOf(prompt)) {
    const terms = [term, compound ?? term, ...relatedTo(term)];
    const spellings = [...mainSpelling].filter(([, main]) => terms.some((one) => one.endsWith(main)));
    for (const one of [...terms, ...spellings.map(([other]) => other)]) openings.add(squeezed(openingOf(one)));
    openings.add(squeezed(familyOf(word) ?? term));
  }
  const anyOpening = new RegExp([...openings].join("|").replaceAll("+", "\\+"));
  return (text) => openings.size > 0 && anyOpening.test(squeezed(text));
};
