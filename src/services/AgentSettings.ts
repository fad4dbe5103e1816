import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { Agent, HookFailure, Launcher, Place, Registration, SetupScope } from "../schema/agents.js";
import type { FileUnreadable, GitUnavailable, WriteError } from "../schema/errors.js";

/** The settings files of the agents that `setup` connects. */
export class AgentSettings extends Context.Tag("nanocoder-memory/AgentSettings")<
  AgentSettings,
  {
    readonly agents: ReadonlyArray<Agent>;
    /** The entries that `setup` writes for an agent. */
    readonly targetsOf: (
      agent: Agent,
      scope: SetupScope,
      options?: TargetOptions,
    ) => Effect.Effect<ReadonlyArray<Target>, GitUnavailable>;
    /** What the text of a settings file or a plugin says of our hooks. */
    readonly hooksIn: (text: string) => { readonly areOld: boolean; readonly areDisabled: boolean };
    readonly place: (variable: string | undefined) => Effect.Effect<Place, GitUnavailable>;
    readonly lastHookFailure: Effect.Effect<HookFailure | null>;
    /** Where a write to the file would land. Refuses a link that the repository holds. */
    readonly locate: (file: string) => Effect.Effect<string, WriteError>;
    /** A missing file reads as "". */
    readonly read: (file: string) => Effect.Effect<string, FileUnreadable>;
    /** A file that is edited to "" is removed, with the folders that this leaves empty. */
    readonly edit: (
      file: string,
      change: (text: string) => Effect.Effect<string, FileUnreadable>,
    ) => Effect.Effect<void, WriteError>;
    readonly isIgnoredByGit: (file: string) => Effect.Effect<boolean, GitUnavailable>;
    readonly exists: (path: string) => Effect.Effect<boolean>;
    /** False for a name that is not on PATH, or a whole path that is not there. */
    readonly canRun: (program: string) => Effect.Effect<boolean>;
    readonly isAtRoot: Effect.Effect<boolean, GitUnavailable>;
    /** When the agent last sent us a prompt in this project. */
    readonly lastCall: (agent: string) => Effect.Effect<string | null, GitUnavailable>;
    readonly launcher: Effect.Effect<Launcher>;
  }
>() {}

/** Our entry in another program's settings file. Edits change no byte outside it. */
export interface Entry {
  /** The required file format, worded to end an error message. */
  readonly format: string;
  readonly isValid: (text: string) => boolean;
  readonly isIn: (text: string) => boolean;
  /** For a hook: the program that its command runs, which must exist on PATH or as a file. */
  readonly commandIn?: (text: string) => string | undefined;
  /** Adds the entry, or brings its command up to date. What the person added to it stays. */
  readonly add: (text: string) => string;
  readonly remove: (text: string) => string;
}

/** A registration, with its command line and the entry that edits its file. */
export interface Target extends Registration {
  readonly command: string;
  readonly entry: Entry;
}

export interface TargetOptions {
  /** Another agent needs the server's entry too. */
  readonly shared?: boolean;
  readonly promptsOnly?: boolean | undefined;
}
