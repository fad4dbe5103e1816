import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import type { ReadError } from "../schema/errors.js";
import { mergePools, type PoolKind, type PoolMemories } from "../schema/memory/pools.js";
import type { MemoryStore, Snapshot } from "./MemoryStore.js";

/** A set of memories, and the store that holds it. */
export interface Pool {
  readonly kind: PoolKind;
  readonly store: MemoryStore["Type"];
}

export class Pools extends Context.Tag("nanocoder-memory/Pools")<
  Pools,
  {
    /** The pool that a new memory of this kind goes to. */
    readonly of: (kind: PoolKind) => Pool;
    /** The pools that recall reads, the nearest first. The team's is among them only while the person follows it. */
    readonly visible: Effect.Effect<ReadonlyArray<Pool>, ReadError>;
    /** The same for another worktree of the project, which has its own team memories. */
    readonly visibleIn: (root: string) => Effect.Effect<ReadonlyArray<Pool>, ReadError>;
  }
>() {}

/** The memories of several pools as one list. Only a failure of the project's pool is an error. */
export const readPools = (pools: ReadonlyArray<Pool>): Effect.Effect<Snapshot, ReadError> =>
  Effect.gen(function* () {
    const lists: Array<PoolMemories> = [];
    const warnings: Array<string> = [];
    for (const { kind, store } of pools) {
      const snapshot = yield* kind === "project" ? store.read : Effect.catchAll(store.read, asWarning);
      lists.push({ kind, memories: snapshot.memories });
      warnings.push(...snapshot.warnings);
    }
    return { memories: mergePools(lists), warnings };
  });

const asWarning = ({ message }: ReadError): Effect.Effect<Snapshot> =>
  Effect.succeed({ memories: [], warnings: [message] });
