import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { BadUsage, WriteFailed } from "../../schema/errors.js";
import { checkIds, resolveIds } from "../../schema/memory/ids.js";
import { canWrite, editByHand } from "../../schema/memory/markdown.js";
import type { Memory, TrashEntry } from "../../schema/memory.js";
import {
  type Ambiguous,
  type Confirmed,
  type Deleted,
  isRefused,
  type NotFound,
  type RefusedOutcome,
  type Restored,
} from "../../schema/outcomes.js";
import { compareText } from "../../schema/text/text.js";
import type { Reading } from "../../services/capabilities.js";
import { Notifier } from "../../services/Notifier.js";
import type { Pool } from "../../services/Pools.js";
import { liveAndTrashed, type PoolContents, poolContents, poolOf } from "./pools.js";

/** Where an id is looked for. */
type Among = "live" | "trashed" | "anywhere";

interface Located {
  readonly pool: Pool;
  readonly ids: ReadonlyArray<string>;
  /** One of these memories that is in the repository's notes, which we never edit. */
  readonly readOnly?: Memory | undefined;
}

/** The pool whose trash has the latest matching entry. The global pool wins a tie, since moves go there. */
export const latestTrash = (
  pools: ReadonlyArray<PoolContents>,
  counts: (entry: TrashEntry) => boolean,
): PoolContents | undefined => {
  const time = ({ trash }: PoolContents): string => trash.findLast(counts)?.deletedAt ?? "";
  return pools
    .filter((contents) => time(contents) !== "")
    .sort((a, b) => compareText(time(a), time(b)))
    .at(-1);
};

const memoriesAmong = (contents: PoolContents, among: Among): ReadonlyArray<Memory> =>
  among === "live" ? contents.live : liveAndTrashed(among === "trashed" ? { ...contents, live: [] } : contents);

/** The pools to act on for an id: the nearest with it ("live"), the last to trash it ("trashed"), or all with it. */
const ownersOf = (pools: ReadonlyArray<PoolContents>, id: string, among: Among): ReadonlyArray<PoolContents> => {
  if (among === "trashed") return Arr.fromNullable(latestTrash(pools, ({ memory }) => memory.id === id));
  const holders = pools.filter((contents) => memoriesAmong(contents, among).some((memory) => memory.id === id));
  if (among === "live") return holders.slice(0, 1);
  // A purge of the person's own copy is no reason to delete the team's memory that has its id.
  const isOwn = holders.some(({ pool, live }) => pool.kind === "project" && live.some((memory) => memory.id === id));
  return holders.filter(({ pool }) => !(isOwn && pool.kind === "team"));
};

/** Groups ids by the pool that they belong to. One id that is unknown, or ambiguous across pools, refuses all. */
export const locate = Effect.fnUntraced(function* (
  prefixes: ReadonlyArray<string>,
  among: Among,
): Effect.fn.Return<Either.Either<ReadonlyArray<Located>, Ambiguous | NotFound>, never, Reading> {
  const notifier = yield* Notifier;
  const pools = yield* poolContents;
  yield* notifier.warn(pools.flatMap(({ pool, failure }) => (pool.kind === "project" ? [] : (failure ?? []))));
  // With no other pool to search, leave the lookup to the project's store, which also reports any damage.
  if (pools.every((contents) => contents.pool.kind === "project" || memoriesAmong(contents, among).length === 0)) {
    return Either.right([{ pool: yield* poolOf("project"), ids: prefixes }]);
  }
  const all = pools.flatMap((contents) => memoriesAmong(contents, among));
  return Either.map(resolveIds(all, prefixes), (found) =>
    pools.flatMap((contents) => {
      const ids = found.map(({ id }) => id).filter((id) => ownersOf(pools, id, among).includes(contents));
      const readOnly = contents.live.find((memory) => ids.includes(memory.id) && !canWrite(memory));
      return ids.length === 0 ? [] : [{ pool: contents.pool, ids, readOnly }];
    }),
  );
});

type WithMemories = Deleted | Confirmed | Restored;

/** Runs a program on each pool that has some of the ids, and joins the outcomes. It stops at a refusal. */
export const inEachPool = Effect.fnUntraced(function* <Result extends WithMemories | RefusedOutcome, E, R>(
  ids: string | ReadonlyArray<string>,
  among: Among,
  program: (pool: Pool, ids: ReadonlyArray<string>) => Effect.Effect<Result, E, R>,
): Effect.fn.Return<Result | Ambiguous | NotFound, E | BadUsage | WriteFailed, R | Reading> {
  const located = yield* locate(yield* checkIds(ids), among);
  if (Either.isLeft(located)) return located.left;
  for (const { readOnly } of located.right) if (readOnly) return yield* editByHand(readOnly);
  const isDone = (outcome: Result): outcome is Result & WithMemories => !isRefused(outcome);
  const done: Array<Result & WithMemories> = [];
  for (const { pool, ids } of located.right) {
    const outcome = yield* program(pool, ids);
    if (!isDone(outcome)) return outcome;
    done.push(outcome);
  }
  // A purge finds a moved memory in two pools.
  const memories = Arr.dedupeWith(
    done.flatMap((outcome) => outcome.memories),
    (a, b) => a.id === b.id,
  );
  const warnings = done.flatMap((outcome) => outcome.warnings);
  return { ...Arr.unsafeGet(done, 0), memories, warnings };
});
