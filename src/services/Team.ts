import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { WriteError } from "../schema/errors.js";
import type { ProblemInFile } from "../schema/memory/markdown.js";
import type { Change, Memory } from "../schema/memory/memory.js";
import type { Converted } from "../schema/outcomes.js";
import type { WriteAccess } from "./WriteAccess.js";

/** What the person has not been told yet about the team's memories in a checkout. */
export type TeamNews =
  | { readonly _tag: "NotFollowed"; readonly memories: ReadonlyArray<Memory> }
  /** They began to follow before notes were read. */
  | { readonly _tag: "NotesAreRead"; readonly files: ReadonlyArray<string> }
  | {
      readonly _tag: "Changed";
      readonly files: ReadonlyArray<string>;
      readonly problems: ReadonlyArray<ProblemInFile>;
    };

/** Whether the person follows the team's memories, and the writes to them. Paths are from the project's root. */
export class Team extends Context.Tag("nanocoder-memory/Team")<
  Team,
  {
    readonly isFollowed: Effect.Effect<boolean>;
    readonly setFollowed: (isOn: boolean) => Effect.Effect<void, WriteError, WriteAccess>;
    /** Gives each piece of news once. */
    readonly takeNews: (root: string) => Effect.Effect<TeamNews | undefined>;
    /** Makes a change to the team's pool, and gives what to tell the person. It writes only in the team's folder. */
    readonly write: (change: Change) => Effect.Effect<ReadonlyArray<string>, WriteError, WriteAccess>;
    /** Rewrites one file of the team's folder, and gives its old text. "" stands for no file. */
    readonly editFile: (file: string, edit: (text: string) => string) => Effect.Effect<string, WriteError, WriteAccess>;
    /** Rewrites the file of an earlier release as Markdown, and removes it. Undefined if there is none. */
    readonly convert: Effect.Effect<Converted | undefined, WriteError, WriteAccess>;
  }
>() {}
