import * as Effect from "effect/Effect";
import type { ReadError } from "../../schema/errors.js";
import { shortIds } from "../../schema/memory/ids.js";
import type { Memory, TrashEntry } from "../../schema/memory/memory.js";
import type { PoolKind } from "../../schema/memory/pools.js";
import { CommandPrefix } from "../../services/Input.js";
import { MemoryStore, type Snapshot } from "../../services/MemoryStore.js";
import { type Pool, Pools, readPools } from "../../services/Pools.js";
import type { DisplayOptions } from "../chat/reports.js";

/** `MemoryStore` is read at each call, because a caller may provide another one around a single program. */
export const poolOf = (kind: PoolKind): Effect.Effect<Pool, never, Pools | MemoryStore> =>
  kind === "project"
    ? Effect.map(MemoryStore, (store) => ({ kind, store }))
    : Effect.map(Pools, (pools) => pools.of(kind));

/** The pool that a command's options ask for. */
export const chosenPool = (options: {
  readonly global?: boolean | undefined;
}): Effect.Effect<Pool, never, Pools | MemoryStore> => poolOf(options.global ? "global" : "project");

/** The pools that recall reads, the nearest first. */
export const visiblePools: Effect.Effect<ReadonlyArray<Pool>, ReadError, Pools | MemoryStore> = Effect.flatMap(
  Effect.flatMap(Pools, ({ visible }) => visible),
  (pools) => Effect.forEach(pools, ({ kind }) => poolOf(kind)),
);

/** The memories that recall can send. */
export const visibleMemories: Effect.Effect<Snapshot, ReadError, Pools | MemoryStore> = Effect.flatMap(
  visiblePools,
  readPools,
);

export interface PoolContents {
  readonly pool: Pool;
  readonly live: ReadonlyArray<Memory>;
  readonly trash: ReadonlyArray<TrashEntry>;
  /** Why the pool cannot be read. */
  readonly failure?: string;
}

/** Each visible pool with its memories and its trash. What cannot be read counts as empty. */
export const poolContents: Effect.Effect<ReadonlyArray<PoolContents>, never, Pools | MemoryStore> = Effect.flatMap(
  Effect.orElse(visiblePools, () => Effect.forEach(["project", "global"] as const, poolOf)),
  (pools) =>
    Effect.forEach(pools, (pool) =>
      Effect.zipWith(
        Effect.match(pool.store.read, {
          onFailure: ({ message }) => ({ live: [], failure: message }),
          onSuccess: ({ memories }) => ({ live: memories }),
        }),
        Effect.orElseSucceed(pool.store.deleted, () => []),
        (contents, trash): PoolContents => ({ pool, ...contents, trash }),
      ),
    ),
);

export const liveAndTrashed = ({ live, trash }: PoolContents): ReadonlyArray<Memory> => [
  ...live,
  ...trash.map(({ memory }) => memory),
];

/** Every memory that an id could name. */
export const knownMemories: Effect.Effect<ReadonlyArray<Memory>, never, Pools | MemoryStore> = Effect.map(
  poolContents,
  (pools) => pools.flatMap(liveAndTrashed),
);

export const displayOptions: Effect.Effect<DisplayOptions, never, Pools | MemoryStore> = Effect.all({
  shortId: Effect.map(knownMemories, shortIds),
  commandPrefix: CommandPrefix,
});
