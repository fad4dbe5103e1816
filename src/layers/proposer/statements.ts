import * as Struct from "effect/Struct";
import { categoryWords } from "../../schema/memory/data/category-words.js";
import { withLeadIns } from "../markdown/passages.js";
import { endsInColon, joinWhen } from "../markdown/sentences.js";
import {
  announcement,
  aside,
  askedChange,
  deferredChange,
  durableScore,
  englishWord,
  explainedChange,
  falseFriend,
  lastingRule,
  leadIn,
  narration,
  noReferent,
  nounFirst,
  plainInstruction,
  question,
  request,
  scoredPhrases,
  shapeScores,
  speakerScores,
  temporary,
} from "./data/phrases.js";

const maxSentenceLength = 500;

const withoutLeadIn = (sentence: string): string => {
  const rest = sentence.replace(leadIn, "");
  return rest === sentence ? sentence : withoutLeadIn(rest);
};

/** Adds a capital and a full stop, and drops a trailing "btw". A possible identifier keeps its case. */
const asSentence = (statement: string): string =>
  statement
    .replace(/,? (?:btw|fyi|tho|though)([.!]?)$/i, "$1")
    .replace(/^[a-z](?=[a-z']*,? )/, (letter) => letter.toUpperCase())
    .replace(/(?<=[\w`")])$/, ".");

export type Speaker = keyof typeof speakerScores;

export const isQuestion = (text: string): boolean => question.test(text) || /[?？]["')]?$/.test(text);

interface Scores {
  /** Decides whether a statement is proposed. */
  readonly score: number;
  /** Orders those that are. */
  readonly rank: number;
}

const rejected: Scores = { score: -Infinity, rank: 0 };

/** How much a statement reads like a lasting fact about the project. */
const scoreStatement = (statement: string, speaker: Speaker, isAnnounced: boolean): Scores => {
  const prose = statement.replace(/`[^`]*`/g, "`code`");
  // Chinese and Japanese have no spaces, so two characters count as a word.
  const words = prose.split(/ |[\u3040-\u9fff]{2}/).length;
  if (words < 3 || isQuestion(prose) || endsInColon(prose) || temporary.test(prose) || noReferent.test(prose))
    return rejected;
  const english = englishWord.test(prose) ? prose : prose.replace(falseFriend, "");
  const isTopical = categoryWords.some(([, pattern]) => pattern.test(english));
  const isRule = lastingRule.test(prose) || (isTopical && plainInstruction.test(prose));
  const isRequest =
    (request.test(prose) && !nounFirst.test(prose)) || (speaker === "fromUser" && askedChange.test(prose));
  // Deferred work and an explained change are worth keeping, though worded as a request or as narration.
  const outlastsTask = isTopical && (explainedChange.test(prose) || deferredChange.test(prose));
  if (!(isRule || outlastsTask) && (narration.test(prose) || isRequest)) return rejected;
  const matched = scoredPhrases.filter(([, , pattern]) => pattern.test(english));
  // Length and speaker alone never qualify a sentence: its wording must score too.
  if (!(isRule || isTopical || isAnnounced) && matched.every(([points]) => points <= 0)) return rejected;
  const isTiny = words < 4 || (words < 6 && !isTopical && matched.every(([points]) => points < durableScore));
  const isPlainlyTopical = isTopical && words >= 6 && matched.every(([points]) => points >= 0);
  const shape = {
    isRule,
    outlastsTask,
    isPlainlyTopical,
    isTopical,
    isAnnounced,
    isTiny,
    isShort: words < 7,
    isFull: words >= 11,
  };
  const all = [
    ...matched,
    ...Struct.keys(shape).flatMap((name) => (shape[name] ? [shapeScores[name]] : [])),
    speakerScores[speaker],
  ];
  // A longer sentence more often holds a whole statement, with its reason.
  const lengthBonus = Math.min(statement.length, 300) / 16;
  return {
    score: all.reduce((sum, [points]) => sum + points, 0),
    rank: all.reduce((sum, [, rank]) => sum + rank, lengthBonus),
  };
};

interface Statement extends Scores {
  readonly content: string;
}

/** The statements in one sentence, each worded as a memory. An item keeps the `label` of its list. */
export const statementsIn = (
  sentence: string,
  speaker: Speaker,
  label: ReadonlyArray<string>,
): ReadonlyArray<Statement> =>
  (sentence.length > maxSentenceLength ? [] : sentence.split(aside)).map((part) => {
    const statement = withoutLeadIn(part);
    const announced = announcement.test(part.slice(0, part.length - statement.length));
    const content = withLeadIns(label, asSentence(statement));
    // A label that gives an order makes a rule of each item.
    const scored = label.some((lead) => lastingRule.test(lead)) ? content : statement;
    return { content, ...scoreStatement(scored, speaker, announced) };
  });

/** A high rank makes up for a point or two. */
export const isDurable = ({ score, rank }: Statement): boolean => score + Math.max(0, rank) / 12 >= durableScore;

/** Joins a sentence that opens with a pronoun to the one before it, which holds its subject. */
export const withReferents = (sentences: ReadonlyArray<string>): ReadonlyArray<string> =>
  joinWhen(sentences, (last, next) => noReferent.test(next) && !isQuestion(next) && last.length + next.length < 400);
