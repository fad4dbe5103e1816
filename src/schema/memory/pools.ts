import { type Memory, withoutDisplay } from "../memory.js";
import { comparable } from "../text/text.js";
import { memoize } from "./details.js";
import { isScoped } from "./markdown.js";

export type PoolKind = "project" | "team" | "global";

/** The pools that are the person's own, each in a store file. */
export type OwnPoolKind = Exclude<PoolKind, "team">;

export interface PoolMemories {
  readonly kind: PoolKind;
  readonly memories: ReadonlyArray<Memory>;
}

/** The pool that a memory of a merged list came from. */
export const poolKindOf = (memory: Memory): PoolKind =>
  memory.global === true ? "global" : memory.team === true ? "team" : "project";

const distance: Readonly<Record<PoolKind, number>> = { project: 0, team: 1, global: 2 };

/** For sorting: the memory of the nearer pool wins a tie. */
export const byPool = (a: Memory, b: Memory): number => distance[poolKindOf(a)] - distance[poolKindOf(b)];

/** Gives a test for a memory that has the id or the text of one of these. */
export const sharesIdOrText = (memories: ReadonlyArray<Memory>): ((memory: Memory) => boolean) => {
  const keys = new Set(memories.flatMap(({ id, content }) => [id, comparable(content)]));
  return ({ id, content }) => keys.has(id) || keys.has(comparable(content));
};

const mergeOne = (nearer: ReadonlyArray<Memory>, { kind, memories }: PoolMemories): ReadonlyArray<Memory> => {
  const withPool = (memory: Memory): Memory => ({
    ...withoutDisplay(memory),
    ...(kind !== "project" && { [kind]: true }),
  });
  const added = memories.every((memory) => poolKindOf(memory) === kind) ? memories : memories.map(withPool);
  if (nearer.length === 0) return added;
  // A team memory with the text of a nearer one stays, since its cues may differ. Equal texts are sent once all the same.
  const ids = new Set(nearer.map(({ id }) => id));
  const isHidden =
    kind === "team" ? ({ id }: Memory) => ids.has(id) : sharesIdOrText(nearer.filter((one) => !isScoped(one)));
  return [...nearer, ...added.filter((memory) => !isHidden(memory))];
};

const none: ReadonlyArray<Memory> = [];
const mergesWith = memoize((_nearer: ReadonlyArray<Memory>) => new WeakMap<object, ReadonlyArray<Memory>>());

/**
 * Joins pools, the nearest first, and gives each memory a field for its pool, such as `global: true`. A nearer memory
 * hides one with the same id, and a global one with the same text. Unchanged pools give the same array again, which
 * lets the ranker keep its index.
 */
export const mergePools = (pools: ReadonlyArray<PoolMemories>): ReadonlyArray<Memory> =>
  pools.reduce((nearer, pool) => {
    if (pool.memories.length === 0) return nearer;
    const merged = mergesWith(nearer).get(pool.memories) ?? mergeOne(nearer, pool);
    mergesWith(nearer).set(pool.memories, merged);
    return merged;
  }, none);
