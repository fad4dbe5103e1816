import * as Effect from "effect/Effect";
import { shortIds } from "../../schema/memory/ids.js";
import type { Memory } from "../../schema/memory/memory.js";
import { CommandPrefix } from "../../services/CommandPrefix.js";
import { GlobalStore } from "../../services/GlobalStore.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import type { DisplayOptions } from "../chat/reports.js";

/** The records of one pool: live, then in the trash. What cannot be read has none. */
export const recordsIn = (
  store: Pick<MemoryStore["Type"], "read" | "deleted">,
): Effect.Effect<Readonly<Record<"live" | "trashed", ReadonlyArray<Memory>>>> =>
  Effect.all({
    live: Effect.orElseSucceed(
      Effect.map(store.read, ({ memories }) => memories),
      () => [],
    ),
    trashed: Effect.orElseSucceed(
      Effect.map(store.deleted, (trash) => trash.map(({ memory }) => memory)),
      () => [],
    ),
  });

/** Every record that an id could name, in either pool. */
export const knownMemories: Effect.Effect<ReadonlyArray<Memory>, never, MemoryStore | GlobalStore> = Effect.gen(
  function* () {
    const pools = yield* Effect.forEach([yield* MemoryStore, yield* GlobalStore], recordsIn);
    return pools.flatMap(({ live, trashed }) => [...live, ...trashed]);
  },
);

export const displayOptions: Effect.Effect<DisplayOptions, never, MemoryStore | GlobalStore> = Effect.all({
  shortId: Effect.map(knownMemories, shortIds),
  commandPrefix: CommandPrefix,
});
