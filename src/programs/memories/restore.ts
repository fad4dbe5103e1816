import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { type MemoryError, type ReadError, TooManyPins } from "../../schema/errors.js";
import { hasTooManyPins, isTeamBackup } from "../../schema/memory/changes.js";
import { resolveIds, shortIds } from "../../schema/memory/ids.js";
import { type Memory, type TrashEntry, withoutDisplay } from "../../schema/memory.js";
import type { Ambiguous, NotFound, NothingToRestore, Restored } from "../../schema/outcomes.js";
import { comparable } from "../../schema/text/text.js";
import type { Writing } from "../../services/capabilities.js";
import { readCommandPrefix } from "../../services/Input.js";
import type { Decided, MemoryStore } from "../../services/MemoryStore.js";
import type { Pool, Pools } from "../../services/Pools.js";
import { inEachPool, latestTrash } from "./locate.js";
import { applyToPool, poolContents, poolOf, updatePool } from "./pools.js";
import { requireEnabled } from "./settings.js";
import { overCapWarnings } from "./warnings.js";

type RestoreOutcome = Restored | NothingToRestore | Ambiguous | NotFound;

/**
 * The memories of the latest removal or edit, skipping any whose texts have all been saved again. Versions that a
 * restore replaced are skipped too, so that each bare restore goes one step further back.
 */
const lastOperation = (
  trash: ReadonlyArray<TrashEntry>,
  isRestorable: (memory: Memory) => boolean,
): ReadonlyArray<Memory> => {
  const undoable = trash.filter((entry) => entry.reason !== "undone" && !isTeamBackup(entry));
  const last = undoable.findLast(({ memory }) => isRestorable(memory)) ?? undoable.at(-1);
  return undoable.filter(({ operation }) => operation === last?.operation).map(({ memory }) => memory);
};

/** A memory that comes back to the project after `edit --global` leaves the global pool again. */
const undoMoves = Effect.fnUntraced(function* (restored: ReadonlyArray<Memory>) {
  const global = (yield* poolContents).find(({ pool }) => pool.kind === "global");
  const remove = global?.live.filter(({ id }) => restored.some((memory) => memory.id === id)) ?? [];
  if (global && remove.length > 0) yield* applyToPool(global.pool, { remove, removedAs: "undone" });
});

const restoreIn = Effect.fnUntraced(function* (
  pool: Pool,
  prefixes?: ReadonlyArray<string>,
): Effect.fn.Return<RestoreOutcome, MemoryError, Writing> {
  yield* requireEnabled;
  // A move to the global pool is stored with the reason "evicted".
  const evicted = new Set(
    (yield* pool.store.deleted).flatMap(({ memory, reason }) => (reason === "evicted" ? [memory.id] : [])),
  );
  const outcome = yield* updatePool(
    pool,
    (live): Decided<RestoreOutcome, ReadError | TooManyPins, Pools | MemoryStore> =>
      Effect.gen(function* () {
        const trash = yield* pool.store.deleted;
        const holders = new Map(live.map(({ id, content }) => [comparable(content), id]));
        const isRestorable = ({ id, content }: Memory): boolean => (holders.get(comparable(content)) ?? id) === id;
        const trashed = trash.map(({ memory }) => memory).reverse();
        const shortId = shortIds([...live, ...trashed]);
        const chosen = prefixes ? resolveIds(trashed, prefixes) : Either.right(lastOperation(trash, isRestorable));
        if (Either.isLeft(chosen)) return { outcome: chosen.left };
        if (chosen.right.length === 0)
          return { outcome: { _tag: "NothingToRestore", message: "There is nothing to restore." } };
        const memories = chosen.right.filter(isRestorable).map(withoutDisplay);
        if (hasTooManyPins(live, memories)) return yield* new TooManyPins();
        return {
          outcome: { _tag: "Restored", memories },
          change: { put: memories, replacedAs: "undone" },
          warnings: [
            ...chosen.right
              .filter((memory) => !isRestorable(memory))
              .map(({ id }) => `${shortId(id)} stays in the trash, because the same text has been saved again.`),
            ...overCapWarnings(new Set([...live, ...memories].map(({ id }) => id)).size),
          ],
        };
      }),
  );
  if (outcome._tag === "Restored" && pool.kind === "project")
    yield* undoMoves(outcome.memories.filter(({ id }) => evicted.has(id)));
  return outcome;
});

/** Brings back the latest trashed version of each id. With none, undoes the last removal or edit. Never evicts. */
export const restoreMemory = Effect.fn("restoreMemory")(function* (
  ids: string | ReadonlyArray<string> = [],
): Effect.fn.Return<RestoreOutcome, MemoryError, Writing> {
  if (typeof ids === "string" || ids.length > 0) return yield* inEachPool(ids, "trashed", restoreIn);
  const isUndoable = ({ reason }: TrashEntry): boolean => reason !== "undone";
  const latest = latestTrash(yield* poolContents, isUndoable);
  const last = latest?.trash.findLast(isUndoable);
  if (last && isTeamBackup(last)) {
    const message = `The last change was to the team's files, and git is the undo for those. A text that they no longer hold is in ${yield* readCommandPrefix} list --deleted, and restore ID makes it your own.`;
    return { _tag: "NothingToRestore", message } as const;
  }
  return yield* restoreIn(latest?.pool ?? (yield* poolOf("project")));
});
