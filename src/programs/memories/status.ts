import * as Effect from "effect/Effect";
import type { ReadError } from "../../schema/errors.js";
import { isPinned } from "../../schema/memory/details.js";
import { limits } from "../../schema/memory.js";
import { earlierPoolWarning, type Status } from "../../schema/project.js";
import type { Reading } from "../../services/capabilities.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { readSettings } from "./settings.js";
import { pinWarnings } from "./warnings.js";

export const status: Effect.Effect<Status, ReadError, Reading> = Effect.gen(function* () {
  const store = yield* MemoryStore;
  const identity = yield* RepoIdentity;
  const project = yield* identity.project;
  const settings = yield* readSettings;
  const { memories, warnings } = yield* store.read;
  return {
    ...project,
    count: memories.length,
    cap: limits.memories,
    pinned: memories.filter(isPinned).length,
    settings,
    earlierPools: yield* store.earlierPools,
    warnings: [...warnings, ...settings.warnings, ...pinWarnings(memories, settings.budget.value)],
  };
}).pipe(Effect.withSpan("status"));

/** Where the memories probably are, when there are none here. For the person, never for a model. */
export const emptyPoolHints: Effect.Effect<ReadonlyArray<string>, never, Reading> = Effect.gen(function* () {
  const store = yield* MemoryStore;
  if (!(yield* readSettings).enabled.value || (yield* store.read).memories.length > 0) return [];
  return (yield* store.earlierPools).map(earlierPoolWarning);
}).pipe(Effect.orElseSucceed(() => []));
