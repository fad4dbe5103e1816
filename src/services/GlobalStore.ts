import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { MemoryStore, Snapshot } from "./MemoryStore.js";

/** The person's own pool, which is recalled in every project. */
export class GlobalStore extends Context.Tag("nanocoder-memory/GlobalStore")<
  GlobalStore,
  Pick<MemoryStore["Type"], "read" | "deleted"> & {
    /** The project's memories, then the global ones. It is the same array for as long as neither changes. */
    readonly beside: (project: Snapshot) => Effect.Effect<Snapshot>;
  }
>() {}
