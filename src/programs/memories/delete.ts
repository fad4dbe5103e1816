import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { BadUsage, ReadError, WriteError } from "../../schema/errors.js";
import { checkIds, resolveIds } from "../../schema/memory/ids.js";
import type { Ambiguous, Cleared, Deleted, NotFound } from "../../schema/outcomes.js";
import type { Writing } from "../../services/capabilities.js";
import { type Decided, MemoryStore } from "../../services/MemoryStore.js";
import { inEitherPool } from "./pools.js";
import { updateStore } from "./update.js";

export interface DeleteOptions {
  /** Removes the text from every file of ours, so that it cannot be restored. */
  readonly purge?: boolean | undefined;
}

const deleteHere = (
  prefixes: ReadonlyArray<string>,
  purge: boolean,
): Effect.Effect<Deleted | Ambiguous | NotFound, BadUsage | WriteError, Writing> =>
  Effect.gen(function* () {
    const store = yield* MemoryStore;
    return yield* updateStore(
      (live): Decided<Deleted | Ambiguous | NotFound, ReadError> =>
        Effect.gen(function* () {
          const known = purge ? [...live, ...(yield* store.deleted).map(({ memory }) => memory)] : live;
          const found = resolveIds(known, prefixes);
          if (Either.isLeft(found)) return { outcome: found.left };
          const memories = found.right;
          const versions = known.filter(({ id }) => memories.some((memory) => memory.id === id));
          return {
            outcome: { _tag: "Deleted", memories, purged: purge },
            change: { remove: memories, purge: purge ? versions : [] },
          };
        }),
    );
  });

/** Deletes all of the memories, or none if an id is unknown or ambiguous. */
export const deleteMemory = (
  ids: string | ReadonlyArray<string>,
  { purge = false }: DeleteOptions = {},
): Effect.Effect<Deleted | Ambiguous | NotFound, BadUsage | WriteError, Writing> =>
  Effect.flatMap(checkIds(ids), (prefixes) =>
    inEitherPool<Deleted, Ambiguous | NotFound, BadUsage | WriteError, Writing>(
      prefixes,
      purge ? ["live", "trashed"] : ["live"],
      (some) => deleteHere(some, purge),
    ),
  ).pipe(Effect.withSpan("deleteMemory"));

export const clearMemories = ({ purge = false }: DeleteOptions = {}): Effect.Effect<Cleared, WriteError, Writing> =>
  updateStore(
    (memories): Decided<Cleared> =>
      Effect.succeed({
        outcome: { _tag: "Cleared", count: memories.length, purged: purge },
        change: { remove: memories, removedAs: "cleared", purge: purge ? "everything" : [] },
      }),
  ).pipe(Effect.withSpan("clearMemories"));
