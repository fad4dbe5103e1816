import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { LogEntry } from "../schema/recall/recall.js";
import type { Claim, Sent, SessionEvent, TurnNote } from "../schema/recall/sent.js";

/** What one conversation has been given, for hosts that keep injected text in their history. */
export class SentLog extends Context.Tag("nanocoder-memory/SentLog")<
  SentLog,
  {
    /** Who is given the memories, as `log` names them. */
    readonly who: Pick<LogEntry, "agent" | "conversation">;
    /** For a host that signals no compaction: the number of prompts after which a memory is sent again. */
    readonly resendAfter: number | undefined;
    readonly read: Effect.Effect<Sent>;
    readonly mark: (milestone: SessionEvent) => Effect.Effect<void>;
    /** Gives the prints that this claim has won. No other claim wins them, in any process. */
    readonly claim: (claim: Omit<Claim, "kind">) => Effect.Effect<ReadonlySet<string>>;
    readonly turn: Effect.Effect<TurnNote>;
    readonly noteTurn: (note: TurnNote) => Effect.Effect<void>;
    readonly forget: Effect.Effect<void>;
  }
>() {}
