import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import * as FiberRef from "effect/FiberRef";
import type { LockLost, LockTimeout, WriteFailed } from "../schema/errors.js";

export interface Lease {
  /** Fails once the lock has been taken over. */
  readonly confirm: Effect.Effect<void, WriteFailed | LockLost>;
}

export class FileLock extends Context.Tag("nanocoder-memory/FileLock")<
  FileLock,
  {
    /** Runs `use` while holding `<file>.lock`, and again from the start if the lock is lost on the way. */
    readonly withLock: <A, E, R>(
      file: string,
      use: (lease: Lease) => Effect.Effect<A, E | LockLost, R>,
    ) => Effect.Effect<A, E | LockTimeout | WriteFailed, R>;
  }
>() {}

/** How many milliseconds a writer waits for a lock. */
export const lockPatience: FiberRef.FiberRef<number> = FiberRef.unsafeMake(15_000);
