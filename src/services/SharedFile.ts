import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { GitUnavailable, WriteError } from "../schema/errors.js";

/** The file that `sync` shares through. A missing one reads as "". */
export class SharedFile extends Context.Tag("nanocoder-memory/SharedFile")<
  SharedFile,
  {
    /** The whole path of a file that the person named, or else of the repository's own. */
    readonly locate: (named?: string) => Effect.Effect<string, GitUnavailable>;
    readonly read: (path: string) => Effect.Effect<string, WriteError>;
    /** Under a lock. `change` may run more than once. */
    readonly edit: <A, E>(
      path: string,
      change: (text: string) => Effect.Effect<readonly [A, string], E>,
    ) => Effect.Effect<A, E | WriteError>;
  }
>() {}
