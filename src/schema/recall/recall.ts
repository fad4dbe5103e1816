import type { TypeOf } from "../codec.js";
import type { Memory } from "../memory/memory.js";
import type { Matching } from "../settings.js";
import type * as stored from "../stored.js";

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

export type LogEntry = TypeOf<typeof stored.logEntry>;
