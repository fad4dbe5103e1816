import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { FileUnreadable, GitUnavailable } from "../schema/errors.js";
import type { Memory } from "../schema/memory/memory.js";
import type { NotesFile } from "../schema/proposals/proposals.js";

export interface NotesRead {
  readonly files: ReadonlyArray<NotesFile>;
  /** What was passed over, and why. */
  readonly warnings: ReadonlyArray<string>;
}

/** The notes that a repository keeps for agents. They are only ever read. */
export class Notes extends Context.Tag("nanocoder-memory/Notes")<
  Notes,
  {
    /** Their paths from the root. */
    readonly tracked: Effect.Effect<ReadonlyArray<string>, GitUnavailable>;
    readonly readTracked: Effect.Effect<NotesRead, GitUnavailable>;
    /** A file or folder that the person named. Undefined for a file that is not named like notes. */
    readonly readAt: (path: string) => Effect.Effect<NotesRead | undefined, GitUnavailable | FileUnreadable>;
    /** Those of the memories whose line in the notes has been rewritten or is gone. */
    readonly stale: (memories: ReadonlyArray<Memory>) => Effect.Effect<ReadonlyArray<Memory>, GitUnavailable>;
  }
>() {}
