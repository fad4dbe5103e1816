import * as Clock from "effect/Clock";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import type { LockLost, LockTimeout, WriteFailed } from "../schema/errors.js";

export interface Lease {
  /** For callers of release 0.1.0: replaces a file atomically, unless `confirm` fails. Our services write for themselves. */
  readonly replace: (
    path: string,
    data: string | Uint8Array,
    mode?: number,
  ) => Effect.Effect<void, WriteFailed | LockLost>;
  /** Fails once the lock has been taken over. */
  readonly confirm: Effect.Effect<void, WriteFailed | LockLost>;
}

export class FileLock extends Context.Tag("nanocoder-memory/FileLock")<
  FileLock,
  {
    /** Runs `use` while holding `<file>.lock`, and again from the start if the lock is lost on the way. */
    readonly withLock: <A, E>(
      file: string,
      use: (lease: Lease) => Effect.Effect<A, E | LockLost>,
    ) => Effect.Effect<A, E | LockTimeout | WriteFailed>;
  }
>() {}

/** How many milliseconds a writer waits for a lock. */
export class LockPatience extends Context.Reference<LockPatience>()("nanocoder-memory/LockPatience", {
  defaultValue: (): number => 15_000,
}) {}

/**
 * `withLock` for a callback with requirements, which the released interface does not take. Any lock that the callback
 * takes gets only the patience that is left.
 */
export const underLock = <A, E, R>(
  lock: FileLock["Type"],
  file: string,
  use: (lease: Lease) => Effect.Effect<A, E | LockLost, R>,
): Effect.Effect<A, E | LockTimeout | WriteFailed, R> =>
  Effect.gen(function* () {
    const context = yield* Effect.context<R>();
    const deadline = (yield* Clock.currentTimeMillis) + (yield* LockPatience);
    const timeLeft = Effect.map(Clock.currentTimeMillis, (now) => Math.max(0, deadline - now));
    return yield* lock.withLock<A, E>(file, (lease) =>
      use(lease).pipe(Effect.provideServiceEffect(LockPatience, timeLeft), Effect.provide(context)),
    );
  });
