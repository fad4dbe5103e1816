import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { type BadUsage, type GitUnavailable, type ReadError, usage, type WriteError } from "../../schema/errors.js";
import { type ShortId, shortIds } from "../../schema/memory/ids.js";
import { canWrite } from "../../schema/memory/markdown.js";
import type { PoolKind } from "../../schema/memory/pools.js";
import type { Change, Memory, TrashEntry } from "../../schema/memory.js";
import type { Reading } from "../../services/capabilities.js";
import { readCommandPrefix } from "../../services/Input.js";
import { Markdown } from "../../services/Markdown.js";
import { type Decided, type Decision, MemoryStore, type Snapshot } from "../../services/MemoryStore.js";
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

const readVisible = (isWanted: (pool: Pool) => boolean): Effect.Effect<Snapshot, ReadError, Pools | MemoryStore> =>
  Effect.flatMap(visiblePools, (pools) => readPools(pools.filter(isWanted)));

/** The memories that recall can send. */
export const visibleMemories: Effect.Effect<Snapshot, ReadError, Pools | MemoryStore> = readVisible(() => true);

/** The memories of this project: the person's own, then the team's that those do not hide. */
export const projectMemories: Effect.Effect<Snapshot, ReadError, Pools | MemoryStore> = readVisible(
  ({ kind }) => kind !== "global",
);

/** The memories of some of the visible pools, or none if they cannot be read. */
export const memoriesIn = (
  isWanted: (pool: Pool) => boolean,
): Effect.Effect<ReadonlyArray<Memory>, never, Pools | MemoryStore> =>
  Effect.match(readVisible(isWanted), { onFailure: () => [], onSuccess: ({ memories }) => memories });

export interface PoolContents {
  readonly pool: Pool;
  readonly live: ReadonlyArray<Memory>;
  readonly trash: ReadonlyArray<TrashEntry>;
  /** Why the pool cannot be read. */
  readonly failure?: string;
}

/** A pool with its memories and its trash. What cannot be read counts as empty. */
export const contentsOf = Effect.fnUntraced(function* (pool: Pool): Effect.fn.Return<PoolContents> {
  const read = yield* Effect.either(pool.store.read);
  const trash = yield* Effect.orElseSucceed(pool.store.deleted, () => []);
  return Either.isRight(read)
    ? { pool, live: read.right.memories, trash }
    : { pool, live: [], trash, failure: read.left.message };
});

/** The contents of each visible pool. */
export const poolContents: Effect.Effect<ReadonlyArray<PoolContents>, never, Pools | MemoryStore> = visiblePools.pipe(
  Effect.orElse(() => Effect.forEach(["project", "global"] as const, poolOf)),
  Effect.flatMap(Effect.forEach(contentsOf)),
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

/** How to print ids and commands so that the person can type them back. */
export interface DisplayOptions {
  readonly shortId: ShortId;
  /** What comes before a subcommand. */
  readonly commandPrefix: string;
}

export const displayOptions: Effect.Effect<DisplayOptions, never, Pools | MemoryStore> = Effect.all({
  shortId: Effect.map(knownMemories, shortIds),
  commandPrefix: readCommandPrefix,
});

/** Those of the imported copies whose line in the notes has been rewritten or is gone. */
export const staleCopies = (memories: ReadonlyArray<Memory>): Effect.Effect<ReadonlyArray<Memory>, never, Reading> =>
  Effect.flatMap(Effect.all([Markdown, projectRoot]), ([markdown, root]) => markdown.staleCopies(root, memories));

type Updated<Result> = Result & { readonly warnings: ReadonlyArray<string> };

/** A purge, or a change to the global pool, needs the person. Undoing a move to that pool does not, since it only narrows recall. */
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

/** Gives a lookup for memories that were just written. The team's Markdown gives each a new id, a file and a line. */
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

/**
 * The second half of a move, which gives warnings. The new pool is written first, so a refusal changes nothing and a
 * crash leaves the memory in both pools. A memory that somebody has changed since it was read stays.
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
