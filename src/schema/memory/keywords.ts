import { stem } from "porter2";
import { endings, goAsVerb, properNames, spellings, stopWords, unspacedStopWords } from "./data/keyword-lists.js";

export interface Keyword {
  /** The word as written, in lower case. */
  readonly word: string;
  /** The form in which words are compared. */
  readonly term: string;
  /** The term with the word before it, so that "rate limit", "rateLimit" and "ratelimit" meet. */
  readonly compound: string | undefined;
}

const longestWord = 64;
export const nonAscii = /[\u0080-\uffff]/;
/** Most words are plain, and need not be split into parts. */
const plainWord = /^([A-Za-z][a-z]{1,63})[.,:;]?$/;
// The repeats that can fail are bounded, which keeps a long run of capitals linear.
const asciiParts =
  /[A-Za-z]\+\+|[A-Za-z]#(?!\w)|[A-Z]{2,16}s(?![a-z])|[A-Z][A-Z\d]{0,63}(?=[A-Z][a-z]|[^A-Za-z\d]|$)|[A-Z]?[a-z\d]+|[A-Z]+/g;
const scriptRuns =
  /([\u3005\u3400-\u9fff\uf900-\ufaff]+)|([\u30a1-\u30fa\u30fc]+)|([\u3041-\u309f]+)|([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{1,500})|([\uac00-\ud7af]+)|[^\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uac00-\ud7af\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]+/g;

export const withoutAccents = (text: string): string =>
  text
    .normalize("NFD")
    .replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]/g, "")
    .replaceAll("ß", "ss")
    .replaceAll("ı", "i");

/** Chinese and Japanese mark no word boundaries, and dictionaries split technical words unevenly. Pairs do not. */
const pairsOf = (run: string): ReadonlyArray<string> =>
  run.length < 2 ? [run] : Array.from({ length: run.length - 1 }, (_, at) => run.slice(at, at + 2));

let segmenter: Intl.Segmenter | undefined;
const dictionaryWords = (run: string): ReadonlyArray<string> => {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
  return Array.from(segmenter.segment(run.slice(0, 500)), ({ segment }) => segment);
};

const spacedParts = (text: string): ReadonlyArray<string> =>
  nonAscii.test(text)
    ? (text.match(/[\p{L}\p{M}\p{N}+#]+/gu) ?? []).flatMap((word) =>
        nonAscii.test(word) ? word.split(/[+#]+/) : (word.match(asciiParts) ?? []),
      )
    : (text.match(asciiParts) ?? []);

const partsOf = (chunk: string): ReadonlyArray<string> => {
  if (!nonAscii.test(chunk)) return spacedParts(chunk);
  const runs = chunk.normalize("NFKC").replace(unspacedStopWords, " ").matchAll(scriptRuns);
  return Array.from(runs).flatMap(([run, han, katakana, hiragana, unspaced, hangul]) => {
    if (han !== undefined) return pairsOf(run);
    if (katakana !== undefined) return [run.replace(/ー$/, "")];
    // Among other characters, hiragana are particles and endings. Alone they are the word.
    if (hiragana !== undefined) return run === chunk ? [run] : [];
    if (unspaced !== undefined) return dictionaryWords(run);
    return hangul === undefined ? spacedParts(withoutAccents(run)) : [run];
  });
};

export const mainSpelling = new Map(
  spellings.flatMap(([main = "", ...others]) => others.map((other) => [stem(other), stem(main)])),
);

export const termOf = (word: string): string => {
  if (nonAscii.test(word)) return endings.reduce((rest, ending) => rest.replace(ending, ""), word);
  const term = stem(word);
  return mainSpelling.get(term) ?? term;
};

/** The stemmer keeps the "e" of a short word but not of a long one: "zone", but "timezon". */
const joined = (word: string, term: string): string =>
  word + (term.length > 2 && term.endsWith("e") ? term.slice(0, -1) : term);

/** A lone Latin letter counts only as a capital, as in "C" or "plan B". */
const isKeyword = (part: string, word: string): boolean =>
  properNames.has(part) || (word.length <= longestWord && !stopWords.has(word) && !/^[a-z\d]?$/.test(part));

/** The keywords of a stretch without spaces, such as a word, an identifier or a path. */
const keywordsOfChunk = (chunk: string): ReadonlyArray<Keyword> => {
  const plain = plainWord.exec(chunk)?.[1]?.toLowerCase();
  if (plain !== undefined && !stopWords.has(plain)) return [{ word: plain, term: termOf(plain), compound: undefined }];
  const keywords: Array<Keyword> = [];
  let previous = "";
  for (const part of partsOf(chunk.replace(/['’](?:s|t|d|m|re|ve|ll)\b/gi, ""))) {
    const word = part.toLowerCase();
    if (isKeyword(part, word)) {
      const term = termOf(word);
      keywords.push({ word, term, compound: previous === "" ? undefined : joined(previous, term) });
    }
    previous = word;
  }
  // An identifier made of stop words, such as getAll, is a keyword as a whole.
  if (keywords.length === 0 && /^\W{0,2}[a-z]+(?:[A-Z_][a-z]+){1,5}\W{0,3}$/.test(chunk)) {
    const word = chunk.replace(/[\W_]/g, "").toLowerCase();
    return [{ word, term: word, compound: undefined }];
  }
  return keywords;
};

/** Share one among many texts: most of their words repeat. */
export type KeywordMemo = Map<string, ReadonlyArray<Keyword>>;

/** A text's keywords in order, with repeats. */
export const keywordsOf = (text: string, memo: KeywordMemo = new Map()): ReadonlyArray<Keyword> => {
  const keywords: Array<Keyword> = [];
  let previous: Keyword | undefined;
  for (const chunk of text.replace(goAsVerb, "go").split(/\s+/)) {
    let found = memo.get(chunk);
    if (found === undefined) {
      found = stopWords.has(chunk) ? [] : keywordsOfChunk(chunk);
      memo.set(chunk, found);
    }
    for (const keyword of found) {
      const { word, term, compound } = keyword;
      keywords.push(
        compound === undefined && previous ? { word, term, compound: joined(previous.word, term) } : keyword,
      );
      previous = keyword;
    }
    if (found.length === 0) previous = undefined;
  }
  return keywords;
};

export const termsOf = (text: string, memo?: KeywordMemo): ReadonlySet<string> =>
  new Set(keywordsOf(text, memo).map(({ term }) => term));

export const countShared = (a: ReadonlySet<string>, b: ReadonlySet<string>): number =>
  [...a].filter((term) => b.has(term)).length;
