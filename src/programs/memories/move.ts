import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { type BadUsage, TooManyPins, usage, type WriteError } from "../../schema/errors.js";
import { hasTooManyPins } from "../../schema/memory/changes.js";
import { shortIds } from "../../schema/memory/ids.js";
import { findSame } from "../../schema/memory/similar.js";
import { limits, type Memory } from "../../schema/memory.js";
import type { Duplicate, Edited } from "../../schema/outcomes.js";
import type { Writing } from "../../services/capabilities.js";
import type { Decided } from "../../services/MemoryStore.js";
import type { Pool } from "../../services/Pools.js";
import type { WriteAccess } from "../../services/WriteAccess.js";
import { poolOf, updatePool } from "./pools.js";

/**
 * The second half of a move. The new pool is written first, so a refusal changes nothing and a kill leaves a memory in
 * both. One that somebody has changed since it was read stays.
 */
export const removeMoved = (
  from: Pool,
  memories: ReadonlyArray<Memory>,
  removedAs: "evicted" | "shared",
): Effect.Effect<ReadonlyArray<string>, WriteError, WriteAccess> =>
  updatePool(from, (live): Decided<object> => {
    const asRead = new Map(memories.map((memory) => [memory.id, JSON.stringify(memory)]));
    const [changed, remove] = Arr.partition(
      live.filter(({ id }) => asRead.has(id)),
      (memory) => asRead.get(memory.id) === JSON.stringify(memory),
    );
    const shortId = shortIds(live);
    return Effect.succeed({
      outcome: {},
      ...(remove.length > 0 ? { change: { remove, removedAs } } : {}),
      warnings: changed.map(
        ({ id }) => `${shortId(id)} was changed meanwhile, so that version stays in the ${from.kind} pool.`,
      ),
    });
  }).pipe(Effect.map(({ warnings }) => warnings));

/** Moves a project's memory to the global pool, as `memory`. */
export const moveToGlobal = Effect.fnUntraced(function* (
  old: Memory,
  memory: Memory,
): Effect.fn.Return<Edited | Duplicate, BadUsage | TooManyPins | WriteError, Writing> {
  const arrival = yield* updatePool(
    yield* poolOf("global"),
    (live): Decided<Edited | Duplicate, BadUsage | TooManyPins> => {
      const others = live.filter(({ id }) => id !== memory.id);
      const same = findSame(others, memory.content);
      if (same) {
        const message = `The global pool already says that, as ${shortIds(live)(same.id)}.`;
        return Effect.succeed({ outcome: { _tag: "Duplicate", memory: same, message } });
      }
      if (others.length >= limits.memories) return usage("The global pool is full. Delete some of its memories first.");
      if (hasTooManyPins(live, [memory])) return new TooManyPins();
      return Effect.succeed({ outcome: { _tag: "Edited", memory }, change: { put: [memory] } });
    },
  );
  if (arrival._tag === "Duplicate") return arrival;
  const warnings = yield* removeMoved(yield* poolOf("project"), [old], "evicted");
  return { ...arrival, warnings: [...arrival.warnings, ...warnings] };
});
