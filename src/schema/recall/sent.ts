import type * as Effect from "effect/Effect";
import type * as Types from "effect/Types";
import { lastTouched } from "../memory/details.js";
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

/** What a conversation has been sent. */
export interface Sent {
  /** By the line's hash, each with the turn in which it was sent. */
  readonly lines: ReadonlyMap<string, SentLine & { readonly turn: number }>;
  /** By text key: when each memory last held a command. */
  readonly holds: ReadonlyMap<string, { readonly turn: number; readonly call: string }>;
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

const textHashes = new WeakMap<Memory, string>();

export const textHash = (memory: Memory): string => {
  const found = textHashes.get(memory) ?? hashOf(memory.content, 8);
  textHashes.set(memory, found);
  return found;
};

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

// Works out what a conversation has been sent, from the events of its log in order.

interface State extends Types.Mutable<Sent> {
  lines: Map<string, SentLine & { readonly turn: number }>;
  holds: Map<string, { readonly turn: number; readonly call: string }>;
  /** What the next prompt takes back, because it stood in this turn's system prompt. */
  undo: Array<() => void>;
}

const emptyState = (): State => ({
  ...{ lines: new Map(), holds: new Map(), filesRead: [], notesTouched: [], undo: [] },
  ...{ turn: 0, spent: 0, wasCompacted: false, isNewFork: false },
});

/** Gives the hashes of the lines that the claim wins, to send or to withdraw. */
const applyClaim = (state: State, claim: Claim, resendAfter: number): ReadonlyArray<string> => {
  const { withdraws, turnLimit, forTurn, repeatsOld } = claim;
  const prompts = repeatsOld ? Math.min(resendAfter, recentPrompts) : resendAfter;
  const won: Array<string> = [];
  for (const line of withdraws.flatMap((hash) => state.lines.get(hash) ?? [])) {
    state.lines.delete(line.hash);
    if (forTurn) state.undo.push(() => state.lines.set(line.hash, line));
    won.push(line.hash);
  }
  for (const { tokens, ...line } of claim.lines) {
    const saysTheSame = (other: SentLine): boolean =>
      other.hash === line.hash || (line.textKey !== "" && other.textKey === line.textKey && other.id !== line.id);
    if ([...state.lines.values()].some((other) => saysTheSame(other) && isWithin(state, other, prompts))) continue;
    if (turnLimit !== undefined && tokens > 0 && state.spent + tokens > turnLimit) continue;
    if (turnLimit !== undefined) state.spent += tokens;
    state.lines.set(line.hash, { ...line, turn: state.turn });
    if (forTurn) state.undo.push(() => state.lines.delete(line.hash));
    won.push(line.hash);
  }
  return won;
};

/** Gives the keys of the memories that had not held a command lately. */
const applyHold = (state: State, { keys, call }: Hold): ReadonlyArray<string> => {
  const won = keys.filter((key) => !isWithin(state, state.holds.get(key), recentPrompts));
  for (const key of won) state.holds.set(key, { turn: state.turn, call });
  return won;
};

export interface SentLedger {
  /** Takes the log's next event. For a claim or a hold, gives what it wins. */
  readonly apply: (event: LogEvent) => ReadonlyArray<string>;
  readonly sent: () => Sent;
}

export const makeLedger = (resendAfter = Infinity): SentLedger => {
  const parent = emptyState();
  /** The subagents that are running, for an agent whose events do not name them. */
  const subagents: Array<State> = [];
  const current = (): State => subagents.at(-1) ?? parent;
  let promptId = "";

  const beginTurn = (id: string): void => {
    if (id !== "" && id === promptId) return;
    for (const undo of parent.undo.splice(0)) undo();
    subagents.length = 0;
    promptId = id;
    Object.assign(parent, { turn: parent.turn + 1, spent: 0, wasCompacted: false });
  };

  const dropLines = (isDropped: (line: SentLine & { readonly turn: number }) => boolean): void => {
    for (const line of parent.lines.values()) if (isDropped(line)) parent.lines.delete(line.hash);
  };

  const apply = (event: LogEvent): ReadonlyArray<string> => {
    const state = current();
    if (event.kind === "claim") return applyClaim(state, event, resendAfter);
    if (event.kind === "hold") return applyHold(state, event);
    if (event.kind === "prompt") beginTurn(event.id);
    if (event.kind === "read") state.filesRead = [...state.filesRead, ...event.files];
    if (event.kind === "touched") state.notesTouched = [...state.notesTouched, ...event.files];
    if (event.kind === "delegate") subagents.push(emptyState());
    if (event.kind === "return") subagents.pop();
    if (event.kind === "compact") parent.wasCompacted = true;
    if (event.kind === "fork" || event.kind === "inherited") parent.isNewFork = event.kind === "fork";
    if (event.kind === "lost") dropLines(({ hash, turn }) => turn < parent.turn && event.hashes.includes(hash));
    // A resumed conversation may have gone back to any message, so only the first turn is sure to remain.
    if (event.kind === "resume") dropLines(({ turn }) => turn > 1);
    return [];
  };

  return { apply, sent: current };
};
