import * as Effect from "effect/Effect";
import { sharedPoolWarnings } from "../rules/store/pools.js";
import { pinWarnings } from "../rules/store/warnings.js";
import type { ReadError } from "../schema/errors.js";
import { isPinned, limits } from "../schema/memory.js";
import type { Status } from "../schema/project.js";
import type { Reading } from "../services/capabilities.js";
import { MemoryStore } from "../services/MemoryStore.js";
import { RepoIdentity } from "../services/RepoIdentity.js";
import { readSettings } from "./settings.js";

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
    earlierPools: yield* (yield* MemoryStore).earlierPools,
    warnings: [
      ...warnings,
      ...sharedPoolWarnings(project),
      ...settings.warnings,
      ...pinWarnings(memories, settings.budget.value),
    ],
  };
}).pipe(Effect.withSpan("status"));
