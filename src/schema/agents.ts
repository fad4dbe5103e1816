import { hasText } from "./json.js";

export const hookAgents = ["claude", "codex", "gemini"] as const;
export type HookAgent = (typeof hookAgents)[number];

export const agents = [...hookAgents, "nanocoder"] as const;
export type Agent = (typeof agents)[number];

export type SetupScope = "project" | "user";

/** What `setup` registers with an agent. */
export type Part = "hook" | "mcp";

/** The words that start this binary, such as `["nanocoder-memory"]` or `["node", path]`. */
export type Launcher = readonly [string, ...ReadonlyArray<string>];

export interface Connection {
  readonly agent: Agent;
  readonly scope: SetupScope;
  readonly parts: ReadonlyArray<Part>;
}

export interface SetUp {
  readonly _tag: "SetUp";
  readonly dryRun: boolean;
  readonly changes: ReadonlyArray<{
    readonly part: Part;
    readonly file: string;
    readonly action: "added" | "updated" | "removed" | "unchanged";
    /** The command line that the agent is given. */
    readonly command: string;
  }>;
  /** What is left to the person. */
  readonly steps: ReadonlyArray<string>;
}

export interface HookFailure {
  readonly time: string;
  readonly agent: string;
  readonly directory: string;
  readonly message: string;
}

export const isHookFailure = (value: unknown): value is HookFailure =>
  hasText(value, "time", "agent", "directory", "message") && value.version === 1;
