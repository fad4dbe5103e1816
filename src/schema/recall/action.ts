import type { ActionRequest, PromptScores, Selection } from "./recall.js";

/** A keyword score, scaled so that long and short queries compare. */
export const normalisedScore = (score: number, weight = 1): number => score / Math.sqrt(Math.max(1, weight));

export const pathWords = (file: string): string => file.replace(/\.\w+$/, "");

/** The text that was written, or else the commands that were run. */
export const doneText = ({ edit, calls }: ActionRequest): string =>
  edit ?? calls.map(({ program, args }) => [program, ...args].join(" ")).join("\n");

/** Every word that an action is searched by. */
export const actionText = (request: ActionRequest): string =>
  [...request.files.map(pathWords), doneText(request)].join("\n");

/** A turn's actions get this many budgets between them. */
export const turnBudgets = 1.8;

/** The most tokens that one action may be given now. */
export const roomForAction = ({ budget, spent }: Pick<ActionRequest, "budget" | "spent">): number =>
  Math.min(budget, turnBudgets * budget - spent);

const keptPromptScores = 50;

/** The prompt's best matches, kept to help rank the turn's actions. */
export const promptScoresOf = ({ candidates, weight }: Selection): PromptScores =>
  Object.fromEntries(
    candidates
      .filter(({ score }) => score > 0)
      .slice(0, keptPromptScores)
      .map(({ memory, score }) => [memory.id, Number(normalisedScore(score, weight).toFixed(3))]),
  );
