import * as Effect from "effect/Effect";
import { type BadUsage, TooManyPins, usage, type WriteError } from "../../schema/errors.js";
import { hasTooManyPins } from "../../schema/memory/changes.js";
import { shortIds } from "../../schema/memory/ids.js";
import { limits, type Memory } from "../../schema/memory/memory.js";
import { findSame } from "../../schema/memory/similar.js";
import type { Duplicate, Edited } from "../../schema/outcomes.js";
import type { Decided } from "../../services/MemoryStore.js";
import type { Pool } from "../../services/Pools.js";
import type { SharedFile } from "../../services/SharedFile.js";
import type { WriteAccess } from "../../services/WriteAccess.js";
import { applyToPool, updatePool } from "./update.js";

/**
 * Moves a memory to another pool, as `memory`. Every check comes before the first write, and the new pool is written
 * first, so a refusal changes nothing and a kill leaves the memory in both. For `sync` it is no deletion.
 */
export const move = (
  memory: Memory,
  from: Pool,
  to: Pool,
): Effect.Effect<Edited | Duplicate, BadUsage | TooManyPins | WriteError, WriteAccess | SharedFile> =>
  Effect.gen(function* () {
    const arrival = yield* updatePool(to, (live): Decided<Edited | Duplicate, BadUsage | TooManyPins> => {
      const others = live.filter(({ id }) => id !== memory.id);
      const same = findSame(others, memory.content);
      if (same) {
        const message = `The ${to.kind} pool already says that, as ${shortIds(live)(same.id)}.`;
        return Effect.succeed({ outcome: { _tag: "Duplicate", memory: same, message } });
      }
      if (others.length >= limits.memories)
        return usage(`The ${to.kind} pool is full. Delete some of its memories first.`);
      if (hasTooManyPins(live, [memory])) return new TooManyPins();
      return Effect.succeed({ outcome: { _tag: "Edited", memory }, change: { put: [memory] } });
    });
    if (arrival._tag === "Duplicate") return arrival;
    const { warnings } = yield* applyToPool(from, { remove: [memory], removedAs: "evicted" });
    return { ...arrival, warnings: [...arrival.warnings, ...warnings] };
  });
