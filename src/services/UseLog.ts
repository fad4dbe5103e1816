import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { Memory } from "../schema/memory/memory.js";
import type { OwnPoolKind } from "../schema/memory/pools.js";
import type { LogEntry } from "../schema/recall/recall.js";

/** What was sent to agents. It is only a record, so its failures are ignored. */
export class UseLog extends Context.Tag("nanocoder-memory/UseLog")<
  UseLog,
  {
    /** Oldest first. The project's log has all that was sent here, and the global pool's has its use in any project. */
    readonly read: (pool: OwnPoolKind) => Effect.Effect<ReadonlyArray<LogEntry>>;
    readonly add: (entry: Omit<LogEntry, "time" | "given">, sent: ReadonlyArray<Memory>) => Effect.Effect<void>;
  }
>() {}
