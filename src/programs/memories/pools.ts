import * as Effect from "effect/Effect";
import { type BadUsage, type GitUnavailable, type ReadError, usage, type WriteError } from "../../schema/errors.js";
import { type ShortId, shortIds } from "../../schema/memory/ids.js";
import { canWrite } from "../../schema/memory/markdown.js";
import type { PoolKind } from "../../schema/memory/pools.js";
import type { Change, Memory, TrashEntry } from "../../schema/memory.js";
import type { Reading } from "../../services/capabilities.js";
import { readCommandPrefix } from "../../services/Input.js";
import { Markdown } from "../../services/Markdown.js";
import { type Decision, MemoryStore, type Snapshot } from "../../services/MemoryStore.js";
import { type Pool, Pools, readPools } from "../../services/Pools.js";
import { projectRoot } from "../../services/RepoIdentity.js";
import { WriteAccess } from "../../services/WriteAccess.js";
import { notFollowing } from "./warnings.js";

/** `MemoryStore` is read at each call, because a caller may provide another one around a single program. */
export const poolOf = (kind: PoolKind): Effect.Effect<Pool, never, Pools | MemoryStore> =>
  kind === "project"
    ? Effect.map(MemoryStore, (store) => ({ kind, store }))
    : Effect.map(Pools, (pools) => pools.of(kind));

export const ownPool = (isGlobal = false): Effect.Effect<Pool, never, Pools | MemoryStore> =>
  poolOf(isGlobal ? "global" : "project");

/** The team's pool, for a program that is refused unless the person follows it. */
export const teamPool: Effect.Effect<Pool, GitUnavailable | BadUsage, Pools | MemoryStore> = Effect.gen(function* () {
  const pools = yield* Pools;
  if (yield* pools.team.isFollowed) return yield* poolOf("team");
  return yield* usage(notFollowing(yield* readCommandPrefix));
});

/** The pools that recall reads, the nearest first. */
export const visiblePools: Effect.Effect<ReadonlyArray<Pool>, ReadError, Pools | MemoryStore> = Effect.flatMap(
  Effect.flatMap(Pools, ({ visible }) => visible),
  (pools) => Effect.forEach(pools, (pool) => (pool.kind === "project" ? poolOf("project") : Effect.succeed(pool))),
);

/** The memories that recall can send. */
export const visibleMemories: Effect.Effect<Snapshot, ReadError, Pools | MemoryStore> = Effect.flatMap(
  visiblePools,
  readPools,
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
  commandPrefix: readCommandPrefix,
});

/** All of the team's memories, hidden or not. There are none unless the person follows them and they can be read. */
export const teamMemories: Effect.Effect<ReadonlyArray<Memory>, never, Pools | MemoryStore> = visiblePools.pipe(
  Effect.flatMap((pools) => readPools(pools.filter(({ kind }) => kind === "team"))),
  Effect.match({ onFailure: () => [], onSuccess: ({ memories }) => memories }),
);

/** Those of the imported copies whose line in the notes has been rewritten or is gone. */
export const staleCopies = (memories: ReadonlyArray<Memory>): Effect.Effect<ReadonlyArray<Memory>, never, Reading> =>
  Effect.flatMap(Effect.all([Markdown, projectRoot]), ([markdown, root]) => markdown.staleCopies(root, memories));

type Updated<Result> = Result & { readonly warnings: ReadonlyArray<string> };

/** Taking back a move to the global pool only narrows where a memory is recalled, so anybody may. */
const needsPerson = ({ kind }: Pool, { purge = [], removedAs }: Change): boolean =>
  purge === "everything" || purge.length > 0 || (kind === "global" && removedAs !== "undone");

/** Reads a pool, decides and writes. Every change comes through here, and is refused if this host may not make it. */
export const updatePool = <Result extends object, E = never, R = never>(
  pool: Pool,
  decide: (live: ReadonlyArray<Memory>) => Effect.Effect<Decision<Result>, E, R>,
): Effect.Effect<Updated<Result>, E | WriteError, R | WriteAccess> =>
  Effect.flatMap(WriteAccess, ({ check, requirePerson }) =>
    Effect.zipRight(
      check,
      pool.store.update((live) =>
        Effect.tap(decide(live), ({ change }) => (change && needsPerson(pool, change) ? requirePerson : Effect.void)),
      ),
    ),
  );

/** Makes a change that needs no decision. */
export const applyToPool = (pool: Pool, change: Change): Effect.Effect<Updated<object>, WriteError, WriteAccess> =>
  updatePool(pool, () => Effect.succeed({ outcome: {}, change }));

/** Gives a function that finds a memory which was just written to a pool. In Markdown it has a new id, a file and a line. */
export const asWritten = (pool: Pool): Effect.Effect<(memory: Memory) => Memory, ReadError> =>
  pool.kind !== "team"
    ? Effect.succeed((memory) => memory)
    : Effect.map(pool.store.read, ({ memories }) => {
        const ours = memories.filter(canWrite);
        return (memory) =>
          ours.find(({ file, line }) => file === memory.file && line === memory.line) ??
          ours.find(({ content }) => content === memory.content) ??
          memory;
      });

/** How to print ids and commands so that the person can type them back. */
export interface DisplayOptions {
  readonly shortId: ShortId;
  /** What comes before a subcommand. */
  readonly commandPrefix: string;
}
