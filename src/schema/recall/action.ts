import type { ActionRequest, PromptScores, Selection } from "./recall.js";

/** A keyword score, scaled so that long and short queries compare. */
export const normalisedScore = (score: number, weight = 1): number => score / Math.sqrt(Math.max(1, weight));

export const pathWords = (file: string): string => file.replace(/\.\w+$/, "");

/** The commands that were run, and the text that was written. */
export const doneText = ({ edit = "", calls }: ActionRequest): string =>
  [...calls.map(({ program, args }) => [program, ...args].join(" ")), edit].filter(Boolean).join("\n");

/** Every word that an action is searched by. */
export const actionText = (request: ActionRequest): string =>
  [...request.files.map(pathWords), doneText(request)].join("\n");

/** One action gets this many budgets, or more if the best three memories for its files need it. */
export const actionBudgets = 1.4;

/** Guesses stop once a turn's actions have had so many tokens: 4 budgets from the default up, falling to 1.5 for a small model's. */
export const turnTotal = (budget: number): number => Math.round(budget * Math.min(4, Math.max(1.5, budget / 48 - 1)));

const keptPromptScores = 50;

/** The prompt's best matches, kept to help rank the turn's actions. */
export const promptScoresOf = ({ candidates, weight }: Selection): PromptScores =>
  Object.fromEntries(
    candidates
      .filter(({ score }) => score > 0)
      .slice(0, keptPromptScores)
      .map(({ memory, score }) => [memory.id, Number(normalisedScore(score, weight).toFixed(3))]),
  );
