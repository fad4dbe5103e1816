import * as Context from "effect/Context";
import type { Citations } from "./Citations.js";
import type { MemoryStore } from "./MemoryStore.js";
import type { RepoIdentity } from "./RepoIdentity.js";
import type { SyncState } from "./SyncState.js";
import type { UseLog } from "./UseLog.js";

export type PoolServices = MemoryStore | RepoIdentity | UseLog | SyncState | Citations;

/** The services under which a program works on the global pool, in place of the project's. */
export class GlobalScope extends Context.Tag("nanocoder-memory/GlobalScope")<
  GlobalScope,
  Context.Context<PoolServices>
>() {}
