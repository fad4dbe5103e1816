import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { ReadError, WriteError } from "../schema/errors.js";
import type { Synced } from "../schema/sync.js";

/** What `sync` remembers of a pool. It holds ids and digests, and no text. */
export class SyncState extends Context.Tag("nanocoder-memory/SyncState")<
  SyncState,
  {
    readonly read: Effect.Effect<Synced, ReadError>;
    readonly modify: <A, E>(
      change: (state: Synced) => Effect.Effect<readonly [A, Synced], E>,
    ) => Effect.Effect<A, E | WriteError>;
  }
>() {}
