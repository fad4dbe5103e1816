import type * as stored from "./stored.js";
import type { TypeOf } from "./stored.js";
import type { Fields } from "./text/json.js";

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
  readonly platform: string;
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

export const setupCommandFor = (agent: string, scope: SetupScope): string =>
  `${binaryName} setup ${agent}${scope === "project" ? "" : ` --${scope}`}`;

export const oldSetupMessage = (agent: string, scope: SetupScope): string =>
  `An earlier release wrote these hooks, and memories may not arrive. Run: ${setupCommandFor(agent, scope)}`;

/** Our entry in one of an agent's settings files. `extra` holds what the agent needs beside the command. */
export interface Registration {
  readonly part: Part;
  readonly file: string;
  readonly extra?: Fields;
  /** The keys that lead to the servers, where that is not just "mcpServers". */
  readonly section?: ReadonlyArray<string>;
  /** The server's own fields, where they are not `command` and `args`. */
  readonly start?: (words: ReadonlyArray<string>) => Fields;
  /** A top-level key that the file also needs. It is added and removed with the section that we create. */
  readonly requiredKey?: readonly [key: string, value: unknown];
  /** The plugin's source code, when the whole file is ours. */
  readonly plugin?: string;
  /** The person's own entry for the server, which takes the place of the committed one on Windows. */
  readonly isOwnServer?: boolean;
  /** The agent reads the file only when it starts in the project's root. */
  readonly isRootOnly?: boolean;
  /** The agent ignores the whole file unless it is strict JSON. */
  readonly isStrict?: boolean;
}

export const agentNames = [
  "claude",
  "codex",
  "copilot",
  "cursor",
  "gemini",
  "nanocoder",
  "opencode",
  "pi",
  "qwen",
] as const;

/** What `setup` and `status` know of an agent. */
export interface Agent {
  readonly name: (typeof agentNames)[number];
  readonly title: string;
  /** The environment variable that overrides `folder`. */
  readonly variable?: string;
  /** The agent's config folder. If it exists, the person has used the agent. */
  readonly folder: (place: Place) => string;
  /** The entries to write, or none for an unsupported scope. The first shows that the agent is set up. */
  readonly registrations: (place: Place, scope: SetupScope) => ReadonlyArray<Registration>;
  /** The scopes in which this agent also runs Claude Code's hooks. */
  readonly runsClaudeHooks?: ReadonlyArray<SetupScope>;
  /** The steps that the person must do by hand after `setup`. */
  readonly steps: (inProject: boolean, launcher: Launcher) => ReadonlyArray<string>;

  /** It recalls from the project's pool on prompts by itself, and has its own chat commands. */
  readonly hasOwnMemory?: boolean;
  readonly notes: LoadedNotes;
}

/** When an agent's rule file applies, by its front matter. With "unscoped" it says nothing, and agents differ. */
export type RuleTrigger = "always" | "paths" | "unscoped" | "manual";

/** A notes file that an agent loads by its name. */
export interface NamedNotes {
  /** In each folder, only the first of these that exists is loaded. */
  readonly names: ReadonlyArray<string>;
  /**
   * "start" is the folder that the agent started in, and "upward" each from there to the root. "anywhere" adds any other
   * folder, once the agent works in it.
   */
  readonly where: "root" | "start" | "upward" | "anywhere";
  /** How many steps of `@path` imports it follows. */
  readonly importHops?: number;
}

/** The notes that an agent is known to load by itself. What it only may load is left out, so that we send it. */
export interface LoadedNotes {
  readonly files: ReadonlyArray<NamedNotes>;
  /** Its folder of rule files, in the root. */
  readonly rules?: { readonly folder: string; readonly ending: string; readonly triggers: ReadonlyArray<RuleTrigger> };
  /** A plain shell command that loads a nested or scoped file, as reading or editing with its own tools does. */
  readonly loadingCommand?: RegExp;
  /** The kinds of subagent that load no notes. */
  readonly subagentsWithout?: ReadonlyArray<string>;
  /** It cuts its notes off after this many bytes in all. */
  readonly maxBytes?: number;
}

export const everyTrigger: ReadonlyArray<RuleTrigger> = ["always", "paths", "unscoped"];

/** The agent that a recall is for, and the folder that it started in. */
export interface Recipient {
  readonly notes: LoadedNotes;
  readonly startedIn: string;
  /** It has just recalled from the project's pool by itself. */
  readonly hasProjectPool?: boolean;
}

export const noNotes: LoadedNotes = { files: [] };
