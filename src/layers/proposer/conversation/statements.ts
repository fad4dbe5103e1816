import * as Struct from "effect/Struct";
import { categoryWords } from "../../../schema/memory/data/category-words.js";
import { withLeadIns } from "../notes/passages.js";
import { endsInColon } from "../notes/sentences.js";
import {
  announcement,
  aside,
  askedChange,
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
  shapes,
  speakerScores,
  standingOrder,
} from "./data/fact-phrases.js";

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

export type Speaker = keyof typeof speakerScores;

export const isQuestion = (text: string): boolean => question.test(text) || /[?？]["')]?$/.test(text);

const nothing: Scores = { score: -Infinity, rank: 0 };

/** How much a statement reads like a lasting fact about the project. */
const durability = (statement: string, standing: Speaker, isAnnounced: boolean): Scores => {
  const prose = statement.replace(/`[^`]*`/g, "`code`");
  const words = prose.split(/ |[\u3040-\u9fff]{2}/).length;
  if (words < 3 || isQuestion(prose) || endsInColon(prose) || passing.test(prose) || noReferent.test(prose))
    return nothing;
  const isTopical = categoryWords.some(([, pattern]) => pattern.test(prose));
  const ordered = standingOrder.test(prose) || (isTopical && plainOrder.test(prose));
  const isRequest =
    (request.test(prose) && !nounFirst.test(prose)) || (standing === "fromUser" && askedChange.test(prose));
  if (!ordered && (narration.test(prose) || isRequest)) return nothing;
  const met = cues.filter(([, , cue]) => cue.test(prose));
  // Neither its length nor its speaker makes a fact of a sentence.
  if (!(ordered || isTopical || isAnnounced) && met.every(([points]) => points <= 0)) return nothing;
  const isTiny = words < 4 || (words < 6 && !isTopical && met.every(([points]) => points < durableScore));
  const shape = { ordered, isTopical, isAnnounced, isTiny, isShort: words < 7, isFull: words >= 11 };
  const all = [
    ...met,
    ...Struct.keys(shape).flatMap((name) => (shape[name] ? [shapes[name]] : [])),
    speakerScores[standing],
  ];
  // A fuller sentence more often holds a whole fact, with its reason.
  const fullness = Math.min(statement.length, 300) / 16;
  return {
    score: all.reduce((sum, [points]) => sum + points, 0),
    rank: all.reduce((sum, [, rank]) => sum + rank, fullness),
  };
};

interface Scores {
  readonly score: number;
  readonly rank: number;
}

export interface Statement extends Scores {
  readonly content: string;
}

/** The statements in one sentence, each worded as a memory. An item keeps the `label` of its list. */
export const statementsIn = (
  sentence: string,
  standing: Speaker,
  label: ReadonlyArray<string>,
): ReadonlyArray<Statement> =>
  (sentence.length > longestStatement ? [] : sentence.split(aside)).map((part) => {
    const statement = withoutLeadIn(part);
    const announced = announcement.test(part.slice(0, part.length - statement.length));
    const content = withLeadIns(label, tidy(statement));
    // A label that gives an order makes a rule of each item.
    const scored = label.some((lead) => standingOrder.test(lead)) ? content : statement;
    return { content, ...durability(scored, standing, announced) };
  });

/** A high rank makes up for a point or two. */
export const isDurable = ({ score, rank }: Statement): boolean => score + Math.max(0, rank) / 12 >= durableScore;

/** Sentences, each joined by the next where that one would have no subject alone. */
export const withReferents = (sentences: ReadonlyArray<string>): ReadonlyArray<string> => {
  const joined: Array<string> = [];
  for (const sentence of sentences) {
    const last = joined.at(-1);
    const leans =
      last !== undefined && noReferent.test(sentence) && !isQuestion(sentence) && last.length + sentence.length < 400;
    joined.push(leans ? `${joined.pop()} ${sentence}` : sentence);
  }
  return joined;
};
