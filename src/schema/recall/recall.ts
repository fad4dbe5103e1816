import type { Memory } from "../memory.js";
import type { Matching } from "../settings.js";

export interface Recalled {
  /** The `## Project Context` block, or "" when nothing is recalled. */
  readonly block: string;
  readonly memories: ReadonlyArray<Memory>;
  readonly tokens: number;
}

export interface RecallOptions {
  readonly budget?: number | undefined;
  readonly limit?: number | undefined;
  readonly matching?: Matching | undefined;
}

/** The most that a host passes on to its model. */
export interface Cap {
  readonly bytes?: number;
  readonly tokens?: number;
}

/** What one recall chooses from. */
export interface Choices {
  /** The root of the worktree in which the agent works. */
  readonly root: string;
  /** Those of every visible pool. The same array for as long as none of them changes. */
  readonly memories: ReadonlyArray<Memory>;
  /** Whether the agent has a memory already, so that it must take no room. */
  readonly has: (memory: Memory) => boolean;
}

export interface RecallRequest extends Choices {
  readonly prompt: string;
  /** The files that the prompt mentions with `@`. An agent attaches them, and no tool event follows. */
  readonly mentioned: ReadonlyArray<string>;
  readonly budget: number;
  readonly limit: number;
  readonly matching: Matching;
  /** A host's cap on the block, in UTF-8 bytes. */
  readonly maxBytes?: number | undefined;
}

/** "pinned" and "kept" are in the block. The others name the rule that dropped the memory. */
export type Verdict =
  "pinned" | "kept" | "coverage" | "single-hit" | "weak" | "outranked" | "limit" | "budget" | "scoped" | "repeat";

export interface Candidate {
  readonly memory: Memory;
  /** The prompt's words that this memory matched. */
  readonly matched: ReadonlyArray<string>;
  readonly score: number;
  readonly verdict: Verdict;
}

/** A memory as it stands in the block. */
export interface Line {
  readonly memory: Memory;
  readonly text: string;
  /** What `text` would be, if it is only the memory's opening. */
  readonly wholeText?: string;
  /** The stale warning in `text`, or "". */
  readonly warning: string;
  readonly tokens: number;
  readonly bytes: number;
  /** The length of the fence that this line cannot break out of. */
  readonly fence: number;
}

export interface Selection {
  readonly keywords: ReadonlyArray<string>;
  readonly candidates: ReadonlyArray<Candidate>;
  readonly lines: ReadonlyArray<Line>;
  /** What the prompt's keywords weigh in all, by which its scores are scaled for the turn's actions. */
  readonly weight?: number;
  /** Whether a glob, a command or a name points straight at one of an action's lines. */
  readonly hasMatch?: boolean;
  /** The memories that are more than guesses, and did not fit. */
  readonly leftOut?: ReadonlyArray<Memory>;
}

export const noSelection: Selection = { keywords: [], candidates: [], lines: [] };

export interface Explanation extends Recalled {
  readonly enabled: boolean;
  readonly matching: Matching;
  readonly budget: number;
  readonly limit: number;
  readonly keywords: ReadonlyArray<string>;
  /** Every pin and every memory that shares a keyword with the prompt. */
  readonly candidates: ReadonlyArray<Candidate>;
  /** What `adaptive` matching would inject and `strict` did not. */
  readonly adaptiveWouldAdd: ReadonlyArray<Memory>;
}

/** What an agent has just done. */
export interface Action {
  /** The files that it read or changed: absolute, or from `cwd`. */
  readonly files?: ReadonlyArray<string> | undefined;
  /** The paths that it searched in.  */
  readonly searched?: ReadonlyArray<string> | undefined;
  /** The text that it wrote to them. */
  readonly edit?: string | undefined;
  /** The shell command that it ran. */
  readonly command?: string | undefined;
  /** The default is the host's. */
  readonly cwd?: string | undefined;
}

/** How well each memory matches the turn's prompt, by id. It holds none of the prompt's words. */
export type PromptScores = Readonly<Record<string, number>>;

export interface ActionRequest extends Omit<RecallRequest, "prompt" | "mentioned"> {
  /** From the project's root. */
  readonly files: ReadonlyArray<string>;
  readonly edit: string | undefined;
  readonly calls: ReadonlyArray<Call>;
  readonly promptScores: PromptScores;
  /** The tokens that this turn's actions have been given. */
  readonly spent: number;
  /** The most tokens for this action. The default is one budget. */
  readonly maxTokens?: number;
  /** Whether the agent was sent a memory, but not lately. Only writing or running a rare name in it sends it again. */
  readonly hadLongAgo?: (memory: Memory) => boolean;
}

/** One program that a command runs. */
export interface Call {
  readonly program: string;
  readonly args: ReadonlyArray<string>;
}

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
