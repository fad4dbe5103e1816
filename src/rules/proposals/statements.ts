import { categoryWords } from "../store/data/category-words.js";
import {
  announcement,
  aside,
  cues,
  durableScore,
  leadIn,
  narration,
  noReferent,
  nounFirst,
  passing,
  plainOrder,
  question,
  request,
  standingOrder,
} from "./data/proposal-cues.js";
import { ledIn } from "./passages.js";
import { endsInColon } from "./sentences.js";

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

/** Where a sentence stands, and what that adds to the score of one that has a cue. */
const contexts = {
  /** People state a fact in passing and in few words, where an assistant explains everything at length. */
  fromUser: 1,
  fromAssistant: 0,
  /** An assistant's lists are mostly of what it did or will do. */
  listed: -2,
  /** What follows a concession is the new rule, however flatly it is put. */
  concession: 1,
  lesson: -2,
  /** An idea that was asked for is not a decision. */
  option: -Infinity,
} as const;

export type Standing = keyof typeof contexts;

export const isQuestion = (text: string): boolean => question.test(text) || /[?？]["')]?$/.test(text);

/** How much a statement reads like a lasting fact about the project. */
const durability = (statement: string): number => {
  const prose = statement.replace(/`[^`]*`/g, "code");
  const words = prose.split(/ |[\u3040-\u9fff]{2}/).length;
  if (words < 3 || isQuestion(prose) || endsInColon(prose) || passing.test(prose) || noReferent.test(prose))
    return -Infinity;
  const topics = categoryWords.reduce((count, [, pattern]) => count + prose.split(pattern).length - 1, 0);
  const ordered = standingOrder.test(prose) || (topics > 0 && plainOrder.test(prose));
  if (!ordered && (narration.test(prose) || (request.test(prose) && !nounFirst.test(prose)))) return -Infinity;
  const points = cues.filter(([, cue]) => cue.test(prose)).map(([worth]) => worth);
  // Small words add up in any long sentence, so they count only beside a real cue.
  if (!ordered && topics === 0 && points.every((worth) => worth < 2)) return -Infinity;
  const isSlight = words < 4 || (words < 6 && !points.includes(durableScore));
  return (
    points.reduce((sum, each) => sum + each, 0) +
    2 * Number(ordered) +
    (topics > 0 ? Math.min(3, topics + 1) : 0) -
    Number(isSlight)
  );
};

export interface Statement {
  readonly content: string;
  readonly score: number;
}

/** The statements in one sentence, each worded as a memory. An item keeps the `label` of its list. */
export const statementsIn = (
  sentence: string,
  context: Standing,
  label: ReadonlyArray<string>,
): ReadonlyArray<Statement> =>
  (sentence.length > longestStatement ? [] : sentence.split(aside)).map((part) => {
    const statement = withoutLeadIn(part);
    const announced = announcement.test(part.slice(0, part.length - statement.length));
    const content = ledIn(label, tidy(statement));
    // A label that gives an order makes a rule of each item.
    const scored = label.some((lead) => standingOrder.test(lead)) ? content : statement;
    return { content, score: durability(scored) + contexts[context] + (announced ? 2 : 0) };
  });

export const isDurable = ({ score }: Statement): boolean => score >= durableScore;
