import type * as Effect from "effect/Effect";
import type { LogEntry, PromptScores } from "./recall.js";

/** A line that a conversation was sent, as its log stores it: hashes and no text. */
export interface SentLine {
  /** The line's hash. It changes with an edit, and when a stale warning comes or goes. */
  readonly print: string;
  readonly id: string;
  /** A hash of the memory's text. */
  readonly text: string;
  /** Its `textKey`, by which another memory that says the same is not sent too. */
  readonly key?: string;
  /** A hash that names the project, since a conversation may move between projects. For a team memory it names the checkout. */
  readonly pool: string;
}

/** Asks for the right to send lines. Of two claims to one line, the first in the log wins. */
export interface Claim {
  readonly lines: ReadonlyArray<SentLine & { readonly tokens: number }>;
  /** The hashes of sent lines that are no longer true. */
  readonly withdraws: ReadonlyArray<string>;
  /** For an action: the most tokens that the turn's actions may be sent in all. */
  readonly turnLimit?: number;
  /** The lines go into a system prompt, which the next turn replaces. */
  readonly forTurn?: boolean;
}

export type SessionEvent =
  /** Two of these with one `id` are one prompt, seen by two hooks. */
  | { readonly kind: "prompt"; readonly id: string }
  /** The start and end of a subagent whose events look like its parent's. */
  | { readonly kind: "delegate" | "return" }
  /** The conversation turns out to lack these lines of earlier turns, as after a rewind. */
  | { readonly kind: "lost"; readonly prints: ReadonlyArray<string> }
  /** Reading these files made the agent load more of its own notes. */
  | { readonly kind: "read"; readonly files: ReadonlyArray<string> }
  /** Nobody saw the answers of these attempts at an event, so nothing that they recorded counts. */
  | { readonly kind: "abandon"; readonly attempts: ReadonlyArray<string> }
  | { readonly kind: "resume" | "compact" };

/** What a conversation has been sent. */
export interface Sent {
  /** By the line's hash, each with the turn in which it was sent. */
  readonly lines: ReadonlyMap<string, SentLine & { readonly turn: number }>;
  readonly turn: number;
  /** The tokens that this turn's actions were sent. */
  readonly spent: number;
  /** There has been a compaction since the last prompt. */
  readonly wasCompacted: boolean;
  /** The files whose reading made the agent load nested or scoped notes. */
  readonly filesRead: ReadonlyArray<string>;
}

/** What is kept of a turn's prompt. It holds none of the prompt's words. */
export interface TurnNote {
  readonly leanings: PromptScores;
  /** The ids of the memories that matched the prompt, and were left out because they had been sent. */
  readonly wanted: ReadonlyArray<string>;
}

/** The log of one conversation, which keeps a memory from being sent twice. */
export interface SentLog {
  /** The conversation, as the `log` command names it. */
  readonly who: Pick<LogEntry, "agent" | "conversation">;
  /** For an agent that signals no compaction: the number of prompts after which a memory is sent again. */
  readonly resendAfter: number | undefined;
  readonly read: Effect.Effect<Sent>;
  readonly record: (event: SessionEvent) => Effect.Effect<void>;
  /** Gives the hashes of the lines that this claim has won. No other claim wins them, in any process. */
  readonly claim: (claim: Claim) => Effect.Effect<ReadonlySet<string>>;
  readonly turn: Effect.Effect<TurnNote>;
  readonly noteTurn: (note: TurnNote) => Effect.Effect<void>;
  /** For after a clear or a compaction, when the conversation no longer holds what it was sent. */
  readonly forget: Effect.Effect<void>;
}

/** How much of a memory a withdrawal quotes. */
export const maxQuoteLength = 300;
