import type { TypeOf } from "../codec.js";
import type * as stored from "../stored.js";

/** Also the name of our entries in an agent's settings. */
export const binaryName = "nanocoder-memory";

export type SetupScope = "project" | "local" | "user";

export const setupScopes: ReadonlyArray<SetupScope> = ["project", "local", "user"];

/** The two things that `setup` registers with an agent. */
export type Part = "hook" | "mcp";

/** The words that start this binary, such as `["nanocoder-memory"]` or `["node", path]`. */
export type Launcher = readonly [string, ...ReadonlyArray<string>];

export interface Connection {
  readonly agent: string;
  readonly scope: SetupScope;
  readonly parts: ReadonlyArray<Part>;
}

/** Whether a prompt typed in this folder would get memories. "unproven" is when only the agent could tell. */
export interface Readiness {
  readonly agent: string;
  readonly recalls: "yes" | "no" | "unproven";
  /** The next step for the person. */
  readonly todo?: string;
  readonly lastCalled: string | null;
}

export interface SetUp {
  readonly _tag: "SetUp";
  readonly dryRun: boolean;
  readonly changes: ReadonlyArray<{
    readonly agent: string;
    readonly part: Part;
    readonly file: string;
    readonly action: "added" | "updated" | "removed" | "unchanged";
    /** The command line written to the agent's settings. */
    readonly command: string;
  }>;
  /** The steps that the person must do by hand. */
  readonly steps: ReadonlyArray<string>;
}

export type HookFailure = TypeOf<typeof stored.hookFailure>;

/** The folders from which an agent's file paths are built. */
export interface Place {
  readonly root: string;
  readonly home: string;
  /** The folder that the agent's own variable names, if it is set. */
  readonly override: string | undefined;
  readonly configDirectory: string;
  readonly dataDirectory: string;
  /** The folder that XDG_CONFIG_HOME or XDG_DATA_HOME names, or its default, on every system. */
  readonly xdg: Readonly<Record<"config" | "data", string>>;
  readonly join: (...parts: ReadonlyArray<string>) => string;
}
