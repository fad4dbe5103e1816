import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { ReadError, WriteError } from "../schema/errors.js";
import type { Change, Memory, TrashEntry } from "../schema/memory.js";
import type { EarlierPool } from "../schema/project.js";
import type { WriteAccess } from "./WriteAccess.js";

export interface Snapshot {
  /** The same array for as long as the file is unchanged. */
  readonly memories: ReadonlyArray<Memory>;
  readonly warnings: ReadonlyArray<string>;
}

/** What a program wants to do with the memories that it was shown. */
export interface Decision<Outcome> {
  readonly outcome: Outcome;
  readonly change?: Change;
  readonly warnings?: ReadonlyArray<string>;
}

/** A decision whose outcome is one of `Outcome`. The store adds the warnings. */
export type Decided<Outcome, E = never, R = never> = Effect.Effect<
  Decision<Outcome extends unknown ? Omit<Outcome, "warnings"> : never>,
  E,
  R
>;

/** Holds one pool. As a service it is the project's pool, and `Pools` gives the others. */
export class MemoryStore extends Context.Tag("nanocoder-memory/MemoryStore")<
  MemoryStore,
  {
    /** Takes no lock and creates nothing. */
    readonly read: Effect.Effect<Snapshot, ReadError>;
    /** The trash, oldest first. */
    readonly deleted: Effect.Effect<ReadonlyArray<TrashEntry>, ReadError>;
    readonly earlierPools: Effect.Effect<ReadonlyArray<EarlierPool>, ReadError>;
    readonly newId: Effect.Effect<string>;
    /** Reads, decides and writes under the lock. `decide` may run more than once. */
    readonly update: <Outcome extends object, E = never, R = never>(
      decide: (memories: ReadonlyArray<Memory>) => Effect.Effect<Decision<Outcome>, E, R>,
    ) => Effect.Effect<Outcome & { readonly warnings: ReadonlyArray<string> }, E | WriteError, R | WriteAccess>;
  }
>() {}
