import * as Effect from "effect/Effect";
import { sharedPoolWarnings } from "../rules/pools.js";
import { pinWarnings } from "../rules/warnings.js";
import type { ReadError } from "../schema/errors.js";
import { isPinned, limits } from "../schema/memory.js";
import type { EarlierPool, Status } from "../schema/project.js";
import type { Reading } from "../services/capabilities.js";
import { MemoryStore } from "../services/MemoryStore.js";
import { RepoIdentity } from "../services/RepoIdentity.js";
import { readSettings } from "./settings.js";

export const earlierPools: Effect.Effect<ReadonlyArray<EarlierPool>, ReadError, MemoryStore> = Effect.flatMap(
  MemoryStore,
  (store) => store.earlierPools,
);

export const status: Effect.Effect<Status, ReadError, Reading> = Effect.gen(function* () {
  const project = yield* (yield* RepoIdentity).project;
  const settings = yield* readSettings;
  const { memories, warnings } = yield* (yield* MemoryStore).read;
  return {
    ...project,
    count: memories.length,
    cap: limits.memories,
    pinned: memories.filter(isPinned).length,
    settings,
    earlierPools: yield* earlierPools,
    warnings: [
      ...warnings,
      ...sharedPoolWarnings(project),
      ...settings.warnings,
      ...pinWarnings(memories, settings.budget.value),
    ],
  };
});
