import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { Line } from "../schema/recall.js";

/** What one conversation has been given, for hosts that keep injected text in their history. */
export class SentLog extends Context.Tag("nanocoder-memory/SentLog")<
  SentLog,
  {
    /** Counts a prompt, and gives those of its lines that the conversation lacks, noting them as sent. */
    readonly claim: (lines: ReadonlyArray<Line>) => Effect.Effect<ReadonlyArray<Line>>;
    readonly forget: Effect.Effect<void>;
  }
>() {}
