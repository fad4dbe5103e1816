import * as Effect from "effect/Effect";
import type { WriteError } from "../schema/errors.js";
import type { Memory } from "../schema/memory.js";
import type { Decision } from "../services/MemoryStore.js";
import { MemoryStore } from "../services/MemoryStore.js";
import { WriteAccess } from "../services/WriteAccess.js";

/** Every program writes through this, so that a read-only host is refused whichever store it has. */
export const updateStore = <Result extends object, E = never>(
  decide: (memories: ReadonlyArray<Memory>) => Effect.Effect<Decision<Result>, E>,
): Effect.Effect<Result & { readonly warnings: ReadonlyArray<string> }, E | WriteError, MemoryStore | WriteAccess> =>
  Effect.zipRight(
    Effect.flatMap(WriteAccess, ({ check }) => check),
    Effect.flatMap(MemoryStore, (store) => store.update(decide)),
  );
