import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { Memory } from "../schema/memory/memory.js";
import type { LogEntry } from "../schema/recall/recall.js";
/** What agents were given in this project. It is only a record, so its failures are ignored. */
export class UseLog extends Context.Tag("nanocoder-memory/UseLog")<
  UseLog,
  {
    /** Oldest first. */
    readonly read: Effect.Effect<ReadonlyArray<LogEntry>>;
    readonly add: (entry: Omit<LogEntry, "time" | "given">, given: ReadonlyArray<Memory>) => Effect.Effect<void>;
  }
>() {}
