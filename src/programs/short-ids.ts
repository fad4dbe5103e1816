import * as Effect from "effect/Effect";
import type { Wording } from "../rules/reports.js";
import { shortIds } from "../rules/store/ids.js";
import type { Memory } from "../schema/memory.js";
import { MemoryStore } from "../services/MemoryStore.js";
import { Spelling } from "../services/Spelling.js";

/** Every record that an id could name: live, or in the trash. What cannot be read names none. */
export const knownMemories: Effect.Effect<ReadonlyArray<Memory>, never, MemoryStore> = Effect.gen(function* () {
  const store = yield* MemoryStore;
  const { memories } = yield* Effect.orElseSucceed(store.read, () => ({ memories: [] }));
  const trash = yield* Effect.orElseSucceed(store.deleted, () => []);
  return [...memories, ...trash.map(({ memory }) => memory)];
});

export const wording: Effect.Effect<Wording, never, MemoryStore> = Effect.all({
  shortId: Effect.map(knownMemories, shortIds),
  spelling: Spelling,
});
