import * as Effect from "effect/Effect";
import { earlierPoolWarning } from "../rules/store/pools.js";
import type { Recalling } from "../services/capabilities.js";
import { MemoryStore } from "../services/MemoryStore.js";
import { readSettings } from "./settings.js";

/** Where the memories probably are, when there are none here. For the person, never for a model. */
export const emptyPoolHints: Effect.Effect<ReadonlyArray<string>, never, Recalling> = Effect.gen(function* () {
  const store = yield* MemoryStore;
  if (!(yield* readSettings).enabled.value || (yield* store.read).memories.length > 0) return [];
  return (yield* store.earlierPools).map(earlierPoolWarning);
}).pipe(Effect.orElseSucceed(() => []));
