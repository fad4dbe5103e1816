import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { WriteError } from "../../schema/errors.js";
import type { Change, Memory } from "../../schema/memory/memory.js";
import type { Decision } from "../../services/MemoryStore.js";
import { isOwnPool, type Pool } from "../../services/Pools.js";
import { SharedFile } from "../../services/SharedFile.js";
import { WriteAccess } from "../../services/WriteAccess.js";
import { afterChange } from "../team/own-entries.js";

type Decide<Result, E, R> = (live: ReadonlyArray<Memory>) => Effect.Effect<Decision<Result>, E, R>;
type Updated<Result> = Result & { readonly warnings: ReadonlyArray<string> };

/** A bare write, which refuses a read-only host whichever store it has. All but `sync` use `updatePool`. */
export const updateStore = <Result extends object, E = never, R = never>(
  { store }: Pool,
  decide: Decide<Result, E, R>,
): Effect.Effect<Updated<Result>, E | WriteError, R | WriteAccess> =>
  Effect.gen(function* () {
    yield* (yield* WriteAccess).check;
    // `MemoryStore.update` is released with a callback that takes no requirements.
    const context = yield* Effect.context<R>();
    return yield* store.update((live) => Effect.provide(decide(live), context));
  });

const withSyncWarning = <Result>(decision: Decision<Result>, { message }: WriteError): Decision<Result> => ({
  ...decision,
  warnings: [...(decision.warnings ?? []), `The next sync will not know of this. ${message}`],
});

/**
 * Changes a pool. If it is synced, deletions are noted before the store is written, and no `sync` runs in between. So
 * neither a kill nor a `sync` can bring a deleted memory back.
 */
export const updatePool = <Result extends object, E = never, R = never>(
  pool: Pool,
  decide: Decide<Result, E, R>,
): Effect.Effect<Updated<Result>, E | WriteError, R | WriteAccess | SharedFile> =>
  Effect.gen(function* () {
    if (!isOwnPool(pool)) return yield* updateStore(pool, decide);
    yield* (yield* WriteAccess).check;
    const shared = yield* SharedFile;
    const updateNoting = (note: (change: Change) => Effect.Effect<void, WriteError>) =>
      updateStore(pool, (live) =>
        Effect.flatMap(decide(live), (decision) =>
          Effect.match(decision.change?.remove?.length || decision.change?.put ? note(decision.change) : Effect.void, {
            onSuccess: () => decision,
            onFailure: (error) => withSyncWarning(decision, error),
          }),
        ),
      );
    const state = yield* Effect.either(shared.state(pool.kind));
    if (Either.isLeft(state)) return yield* updateNoting(() => state.left);
    if (Object.keys(state.right.revisions).length === 0) return yield* updateStore(pool, decide);
    return yield* shared.withState(pool.kind, (now, save) => updateNoting((change) => save(afterChange(now, change))));
  });

/** Makes a change that needs no decision. */
export const applyToPool = (
  pool: Pool,
  change: Change,
): Effect.Effect<Updated<object>, WriteError, WriteAccess | SharedFile> =>
  updatePool(pool, () => Effect.succeed({ outcome: {}, change }));
