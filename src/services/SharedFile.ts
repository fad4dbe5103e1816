import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { GitUnavailable, ReadError, WriteError } from "../schema/errors.js";
import type { OwnPoolKind } from "../schema/memory/pools.js";
import type { SyncState } from "../schema/team/state.js";

/** The two things that `sync` reads and writes besides the pool. */
export interface Shared {
  /** The shared file. A missing one is "". */
  readonly text: string;
  readonly state: SyncState;
}

/** The file that `sync` shares a pool through, and what `sync` remembers of that pool. */
export class SharedFile extends Context.Tag("nanocoder-memory/SharedFile")<
  SharedFile,
  {
    /** The whole path of a file that the person named, or else of the repository's own. */
    readonly locate: (named?: string) => Effect.Effect<string, GitUnavailable>;
    /** Whether a path is the team's file of a checkout of this project, by any name. */
    readonly isTeamFile: (path: string) => Effect.Effect<boolean, GitUnavailable>;
    /** While git has a conflict in the file, the version that both sides started from. Otherwise "". */
    readonly mergeBase: (path: string) => Effect.Effect<string>;
    /** Edits a shared file alone, under its lock. A change that gives no text writes nothing. */
    readonly edit: <A, E, R>(
      path: string,
      change: (text: string) => Effect.Effect<readonly [A, string | undefined], E, R>,
    ) => Effect.Effect<A, E | WriteError, R>;
    readonly state: (pool: OwnPoolKind) => Effect.Effect<SyncState, ReadError>;
    /** Takes no lock. */
    readonly read: (pool: OwnPoolKind, path: string) => Effect.Effect<Shared, WriteError>;
    /** Under a lock, writing the file first and the state last. `change` may run more than once. */
    readonly modify: <A, E, R>(
      pool: OwnPoolKind,
      path: string,
      change: (shared: Shared) => Effect.Effect<readonly [A, Shared], E, R>,
    ) => Effect.Effect<A, E | WriteError, R>;
    /** Keeps `sync` out while `use` runs, and lets it save the state. */
    readonly withState: <A, E, R>(
      pool: OwnPoolKind,
      use: (state: SyncState, save: (state: SyncState) => Effect.Effect<void, WriteError>) => Effect.Effect<A, E, R>,
    ) => Effect.Effect<A, E | WriteError, R>;
  }
>() {}
