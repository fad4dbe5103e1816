import type * as Effect from "effect/Effect";
import { lastTouched, memoize } from "../memory/details.js";
import { oldTeamFile, sourceOf, textKey } from "../memory/markdown.js";
import type { Memory } from "../memory.js";
import type { LogEntry } from "../outcomes.js";
import { hashOf } from "../text/hash.js";
import type { Line, PromptScores } from "./recall.js";

/** A line that a conversation was sent, as its log stores it: hashes and no text. */
export interface SentLine {
  /** It changes with an edit, and when a stale warning comes or goes. */
  readonly hash: string;
  readonly id: string;
  readonly textHash: string;
  /** By this, another memory that says the same is not sent too. */
  readonly textKey: string;
  /** A hash that names the project, since a conversation may move between projects. For a team memory it names the checkout. */
  readonly pool: string;
}

/** Asks for the right to send lines. Of two claims to one line, the first in the log wins. */
export interface Claim {
  readonly kind: "claim";
  readonly lines: ReadonlyArray<SentLine & { readonly tokens: number }>;
  /** The hashes of sent lines that are no longer true. */
  readonly withdraws: ReadonlyArray<string>;
  /** For an action: the most tokens that the turn's actions may be sent in all. */
  readonly turnLimit?: number | undefined;
  /** The lines go into a system prompt, which the next turn replaces. */
  readonly forTurn?: boolean | undefined;
  /** A line that was not sent lately may be sent again. */
  readonly repeatsOld?: boolean | undefined;
}

/** Asks for the right to hold a command for these memories, by their text keys. `call` is the agent's id for the tool call. */
export interface Hold {
  readonly kind: "hold";
  readonly keys: ReadonlyArray<string>;
  readonly call: string;
}

export type LogEvent =
  | Claim
  | Hold
  /** Two of these with one `id` are one prompt, seen by two hooks. */
  | { readonly kind: "prompt"; readonly id: string }
  /** The start and end of a subagent whose events look like its parent's. */
  | { readonly kind: "delegate" | "return" }
  /** The conversation turns out to lack these lines of earlier turns, as after a rewind. */
  | { readonly kind: "lost"; readonly hashes: ReadonlyArray<string> }
  /** Reading these files made the agent load more of its own notes. */
  | { readonly kind: "read"; readonly files: ReadonlyArray<string> }
  /** The agent has worked where these nested or scoped notes files apply. */
  | { readonly kind: "touched"; readonly files: ReadonlyArray<string> }
  /** Nobody saw the answers of these attempts at an event, so nothing that they recorded counts. */
  | { readonly kind: "abandon"; readonly attempts: ReadonlyArray<string> }
  /** After "fork" the conversation has lines that its log lacks, until they are "inherited". */
  | { readonly kind: "resume" | "compact" | "fork" | "inherited" };

/** A sent line, with the turn in which it was sent. */
export type DatedLine = SentLine & { readonly turn: number };

/** When a memory last held a command, and the agent's id for that tool call. */
export type LastHold = { readonly turn: number; readonly call: string };

/** What a conversation has been sent, as `ledger.ts` works it out from the log. */
export interface Sent {
  /** By the line's hash. */
  readonly lines: ReadonlyMap<string, DatedLine>;
  /** By the memory's text key. */
  readonly holds: ReadonlyMap<string, LastHold>;
  /** How many prompts the log has seen. */
  readonly turn: number;
  /** The tokens that this turn's actions were sent. */
  readonly spent: number;
  /** There has been a compaction since the last prompt. */
  readonly wasCompacted: boolean;
  readonly isNewFork: boolean;
  readonly filesRead: ReadonlyArray<string>;
  readonly notesTouched: ReadonlyArray<string>;
}

/** What is kept of a turn's prompt. It holds none of the prompt's words. */
export interface TurnNote {
  readonly promptScores: PromptScores;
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
  readonly record: (event: LogEvent) => Effect.Effect<void>;
  /** Gives the hashes or keys that it has won. No other claim wins them, in any process. A hold that could not be stored wins none. */
  readonly claim: (claim: Claim | Hold) => Effect.Effect<ReadonlySet<string>>;
  readonly turn: Effect.Effect<TurnNote>;
  readonly noteTurn: (note: TurnNote) => Effect.Effect<void>;
  /** For after a clear or a compaction, when the conversation no longer holds what it was sent. */
  readonly forget: Effect.Effect<void>;
}

/** How much of a memory a withdrawal quotes. */
export const maxQuoteLength = 300;

/** What was sent this many prompts ago may have left the model's attention, or its context. */
export const recentPrompts = 20;

/** Whether something happened within a number of prompts. Undefined stands for never. */
export const isWithin = ({ turn }: Sent, event: { readonly turn: number } | undefined, prompts = Infinity): boolean =>
  event !== undefined && turn - event.turn < prompts;

/** Gives a test for a memory whose text was sent within a number of prompts. */
export const sentWithin = (sent: Sent, prompts: number | undefined): ((memory: Memory) => boolean) => {
  const lines = [...sent.lines.values()].filter((line) => isWithin(sent, line, prompts));
  const keys = new Set(lines.flatMap((line) => [line.id + line.textHash, line.textKey]));
  return (memory) => keys.size > 0 && (keys.has(textKey(memory)) || keys.has(memory.id + textHash(memory)));
};

/** Gives a test for a memory that was sent so recently that the model should still have it in mind. */
export const sentLately = (sent: Sent, { resendAfter = Infinity }: SentLog): ((memory: Memory) => boolean) =>
  sentWithin(sent, Math.min(recentPrompts, resendAfter));

export const textHash: (memory: Memory) => string = memoize((memory) => hashOf(memory.content, 8));

/**
 * A memory in Markdown goes by its text, since its id and time change when it moves. For the others this must not
 * change, or a conversation that is running during an upgrade would be sent everything again.
 */
export const lineHash = ({ memory, text, wholeText = text, warning }: Line): string =>
  hashOf(
    JSON.stringify(
      sourceOf(memory) && memory.file !== oldTeamFile
        ? [textKey(memory), warning]
        : [memory.id, lastTouched(memory), wholeText],
    ),
  );
