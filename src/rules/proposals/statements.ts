import { categoryWords } from "../store/data/category-words.js";
import {
  announcement,
  aside,
  cues,
  durableScore,
  leadIn,
  narration,
  nounFirst,
  question,
  request,
  standingOrder,
} from "./data/proposal-cues.js";

const longestStatement = 500;

const withoutLeadIn = (sentence: string): string => {
  const rest = sentence.replace(leadIn, "");
  return rest === sentence ? sentence : withoutLeadIn(rest);
};

/** As a sentence of its own. A first word that could be an identifier keeps its case. */
const tidy = (statement: string): string =>
  statement
    .replace(/,? (?:btw|fyi|tho|though)([.!]?)$/i, "$1")
    .replace(/^[a-z](?=[a-z']*,? )/, (letter) => letter.toUpperCase())
    .replace(/(?<=[\w`")])$/, ".");

/** Where a sentence stands, and what that adds to its score. */
const contexts = {
  /** People state a fact in passing and in few words, where an assistant explains everything at length. */
  fromUser: 2,
  /** The first message mostly reports the problem at hand. */
  openingMessage: 0,
  fromAssistant: 0,
  /** What follows a concession is the new rule, however flatly it is put. */
  concession: 2,
  lesson: -2,
} as const;

export type Standing = keyof typeof contexts;

/** How much a statement reads like a lasting fact about the project. */
const durability = (statement: string): number => {
  const prose = statement.replace(/`[^`]*`/g, "code");
  const words = prose.split(/ |[\u3040-\u9fff]{2}/).length;
  if (words < 3 || question.test(prose) || /[?？:]["')]?$/.test(prose)) return -Infinity;
  const topics = categoryWords.reduce((count, [, pattern]) => count + prose.split(pattern).length - 1, 0);
  const ordered = standingOrder.test(prose);
  if (narration.test(prose) || (request.test(prose) && !ordered && !nounFirst.test(prose))) return -Infinity;
  const points = cues.filter(([, cue]) => cue.test(prose)).map(([worth]) => worth);
  const isSlight = words < 4 || (words < 6 && !points.includes(durableScore));
  return (
    points.reduce((sum, each) => sum + each, 0) +
    Number(ordered) +
    (topics > 0 ? Math.min(3, topics + 1) : 0) +
    (words >= 11 ? 1 : isSlight ? -1 : 0)
  );
};

export interface Statement {
  readonly content: string;
  readonly score: number;
}

/** The statements in one sentence, each worded as a memory. */
export const statementsIn = (sentence: string, context: Standing): ReadonlyArray<Statement> =>
  (sentence.length > longestStatement ? [] : sentence.split(aside)).map((part) => {
    const statement = withoutLeadIn(part);
    const announced = announcement.test(part.slice(0, part.length - statement.length));
    return { content: tidy(statement), score: durability(statement) + contexts[context] + (announced ? 2 : 0) };
  });

export const isDurable = ({ score }: Statement): boolean => score >= durableScore;
