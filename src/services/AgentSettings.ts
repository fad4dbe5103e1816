import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { HookFailure, Launcher, Place } from "../schema/agents/setup.js";
import type { FileUnreadable, GitUnavailable, WriteError } from "../schema/errors.js";

/** The settings files of the agents that `setup` connects. */
export class AgentSettings extends Context.Tag("nanocoder-memory/AgentSettings")<
  AgentSettings,
  {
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
    readonly isWindows: boolean;
  }
>() {}
