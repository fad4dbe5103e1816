import * as Effect from "effect/Effect";
import { type BadUsage, type GitUnavailable, type ReadError, usage } from "../../schema/errors.js";
import { shortIds } from "../../schema/memory/ids.js";
import type { Memory, TrashEntry } from "../../schema/memory/memory.js";
import { type PoolKind, poolKindOf } from "../../schema/memory/pools.js";
import { CommandPrefix } from "../../services/Input.js";
import { MemoryStore, type Snapshot } from "../../services/MemoryStore.js";
import { isOwnPool, type OwnPool, type Pool, Pools, readPools } from "../../services/Pools.js";
import { Team } from "../../services/Team.js";
import type { DisplayOptions } from "../chat/reports.js";
import { notFollowing } from "./warnings.js";

/** `MemoryStore` is read at each call, because a caller may provide another one around a single program. */
export const poolOf = (kind: PoolKind): Effect.Effect<Pool, never, Pools | MemoryStore> =>
  kind === "project"
    ? Effect.map(MemoryStore, (store) => ({ kind, store }))
    : Effect.map(Pools, (pools) => pools.of(kind));

export const ownPool = (isGlobal = false): Effect.Effect<OwnPool, never, Pools | MemoryStore> => {
  const kind = isGlobal ? "global" : "project";
  return Effect.map(poolOf(kind), ({ store }) => ({ kind, store }));
};

/** The team's pool, for a program that is refused unless the person follows it. */
export const teamPool: Effect.Effect<Pool, GitUnavailable | BadUsage, Pools | MemoryStore | Team> = Effect.gen(
  function* () {
    if (yield* (yield* Team).isFollowed) return yield* poolOf("team");
    return yield* usage(notFollowing(yield* CommandPrefix));
  },
);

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

/** A pool's trash. The team's old versions are in the project's, and count as the project's own unless the team is followed. */
export const trashIn = (pool: Pool): Effect.Effect<ReadonlyArray<TrashEntry>, ReadError, Pools | MemoryStore> =>
  Effect.zipWith(pool.store.deleted, visiblePools, (trash, pools) =>
    pool.kind !== "project" || pools.every(isOwnPool)
      ? trash
      : trash.filter(({ memory }) => poolKindOf(memory) !== "team"),
  );

/** The memories of this project: the person's own, then the team's that those do not hide. */
export const projectMemories: Effect.Effect<Snapshot, ReadError, Pools | MemoryStore> = Effect.flatMap(
  visiblePools,
  (pools) => readPools(pools.filter(({ kind }) => kind !== "global")),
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
        Effect.orElseSucceed(trashIn(pool), () => []),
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

/** All of the team's memories, hidden or not. There are none unless the person follows them and they can be read. */
export const teamMemories: Effect.Effect<ReadonlyArray<Memory>, never, Pools | MemoryStore> = visiblePools.pipe(
  Effect.flatMap((pools) => readPools(pools.filter(({ kind }) => kind === "team"))),
  Effect.match({ onFailure: () => [], onSuccess: ({ memories }) => memories }),
);
