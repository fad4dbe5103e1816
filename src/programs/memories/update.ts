import * as Effect from "effect/Effect";
import type { WriteError } from "../../schema/errors.js";
import type { Change, Memory } from "../../schema/memory/memory.js";
import { type Decision, MemoryStore } from "../../services/MemoryStore.js";
import { SyncState } from "../../services/SyncState.js";
import { WriteAccess } from "../../services/WriteAccess.js";
import { afterChange } from "../team/own-entries.js";

/** So that the next `sync` can tell a deletion from a memory that left in any other way. */
const noteForSync = Effect.fnUntraced(function* (change: Change | undefined) {
  const { read, modify } = yield* SyncState;
  if (change === undefined || (change.remove ?? change.put) === undefined) return;
  const state = yield* read;
  if (afterChange(state, change) !== state)
    yield* modify((now) => Effect.succeed([undefined, afterChange(now, change)]));
});

/** Every program writes through this, so that a read-only host is refused whichever store it has. */
export const updateStore = <Result extends object, E = never>(
  decide: (memories: ReadonlyArray<Memory>) => Effect.Effect<Decision<Result>, E>,
): Effect.Effect<
  Result & { readonly warnings: ReadonlyArray<string> },
  E | WriteError,
  MemoryStore | WriteAccess | SyncState
> =>
  Effect.gen(function* () {
    yield* (yield* WriteAccess).check;
    let made: Change | undefined;
    const result = yield* (yield* MemoryStore).update((memories) =>
      Effect.tap(decide(memories), ({ change }) => {
        made = change;
      }),
    );
    return yield* Effect.match(noteForSync(made), {
      onSuccess: () => result,
      onFailure: ({ message }) => ({
        ...result,
        warnings: [...result.warnings, `The next sync will not know of this. ${message}`],
      }),
    });
  });
