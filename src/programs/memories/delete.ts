import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { BadUsage, ReadError, WriteError } from "../../schema/errors.js";
import { isTeamBackup } from "../../schema/memory/changes.js";
import { resolveIds, shortIds } from "../../schema/memory/ids.js";
import { poolKindOf, sharesIdOrText } from "../../schema/memory/pools.js";
import { limits, type Memory } from "../../schema/memory.js";
import type { Ambiguous, Cleared, Deleted, NotFound } from "../../schema/outcomes.js";
import type { Reading, Writing } from "../../services/capabilities.js";
import type { Decided } from "../../services/MemoryStore.js";
import type { Pool } from "../../services/Pools.js";
import { WriteAccess } from "../../services/WriteAccess.js";
import { inEachPool } from "./locate.js";
import { contentsOf, poolOf, updatePool, visibleMemories } from "./pools.js";
import { uncoveredWarning } from "./warnings.js";

export interface DeleteOptions {
  /** Removes the text from every file of ours, so that it cannot be restored. */
  readonly purge?: boolean | undefined;
}

type DeleteOutcome = Deleted | Ambiguous | NotFound;

const deleteFrom = (
  pool: Pool,
  prefixes: ReadonlyArray<string>,
  purge: boolean,
): Effect.Effect<DeleteOutcome, WriteError, Writing> =>
  updatePool(
    pool,
    (live): Decided<DeleteOutcome, ReadError, Reading> =>
      Effect.gen(function* () {
        const known = purge ? [...live, ...(yield* pool.store.deleted).map(({ memory }) => memory)] : live;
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

/** Warns about the memories of farther pools that the deleted ones were hiding. */
const uncoveredWarnings = (deleted: ReadonlyArray<Memory>): Effect.Effect<ReadonlyArray<string>, never, Reading> =>
  Effect.gen(function* () {
    const { memories } = yield* visibleMemories;
    return memories
      .filter((memory) => poolKindOf(memory) !== "project")
      .filter(sharesIdOrText(deleted.filter((memory) => poolKindOf(memory) === "project")))
      .map((memory) => uncoveredWarning(memory, shortIds(memories)));
  }).pipe(Effect.orElseSucceed(() => []));

/** Deletes all of the memories, or none if an id is unknown or ambiguous. */
export const deleteMemory = Effect.fn("deleteMemory")(function* (
  ids: string | ReadonlyArray<string>,
  { purge = false }: DeleteOptions = {},
): Effect.fn.Return<DeleteOutcome, BadUsage | WriteError, Writing> {
  const outcome = yield* inEachPool(ids, purge ? "anywhere" : "live", (pool, some) => deleteFrom(pool, some, purge));
  if (outcome._tag !== "Deleted") return outcome;
  return { ...outcome, warnings: [...outcome.warnings, ...(yield* uncoveredWarnings(outcome.memories))] };
});

export const clearPool = Effect.fn("clearMemories")(function* (
  pool: Pool,
  purge: boolean,
): Effect.fn.Return<Cleared, WriteError, Writing> {
  const access = yield* WriteAccess;
  const { live, trash } = yield* contentsOf(pool);
  const trashed = trash.filter((entry) => !isTeamBackup(entry));
  // What a clear pushes out of the trash is gone for good.
  if (live.length > 0 && trashed.length + live.length > limits.trash) yield* access.requirePerson;

  return yield* updatePool(
    pool,
    (memories): Decided<Cleared> =>
      Effect.succeed({
        outcome: { _tag: "Cleared", count: memories.length, purged: purge },
        change: { remove: memories, removedAs: "cleared", purge: purge ? "everything" : [] },
      }),
  );
});

export const clearMemories = ({ purge = false }: DeleteOptions = {}): Effect.Effect<Cleared, WriteError, Writing> =>
  Effect.flatMap(poolOf("project"), (pool) => clearPool(pool, purge));
