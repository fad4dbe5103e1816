import type * as Types from "effect/Types";
import {
  type Claim,
  type DatedLine,
  type Hold,
  isWithin,
  type LastHold,
  type LogEvent,
  recentPrompts,
  type Sent,
  type SentLine,
} from "./sent.js";

// The ledger works out what a conversation has been sent, by applying the events of its log in order. Every process
// that reads the log applies the same events, so all agree on which claim won a line.

interface State extends Types.Mutable<Sent> {
  lines: Map<string, DatedLine>;
  holds: Map<string, LastHold>;
  /** Reverses the claims for this turn's system prompt, which the next turn replaces. */
  undoAtNextPrompt: Array<() => void>;
}

const emptyState = (): State => ({
  lines: new Map(),
  holds: new Map(),
  turn: 0,
  spent: 0,
  wasCompacted: false,
  isNewFork: false,
  filesRead: [],
  notesTouched: [],
  undoAtNextPrompt: [],
});

/** Whether two lines are one, or are those of two memories with the same text. */
const saysTheSame = (a: SentLine, b: SentLine): boolean =>
  a.hash === b.hash || (a.textKey !== "" && a.textKey === b.textKey && a.id !== b.id);

/** Gives the hashes of the lines that the claim wins, to send or to withdraw. */
const applyClaim = (state: State, claim: Claim, resendAfter: number): ReadonlyArray<string> => {
  const { withdraws, turnLimit, forTurn, repeatsOld } = claim;
  const prompts = repeatsOld ? Math.min(resendAfter, recentPrompts) : resendAfter;
  const won: Array<string> = [];
  for (const line of withdraws.flatMap((hash) => state.lines.get(hash) ?? [])) {
    state.lines.delete(line.hash);
    if (forTurn) state.undoAtNextPrompt.push(() => state.lines.set(line.hash, line));
    won.push(line.hash);
  }
  for (const { tokens, ...line } of claim.lines) {
    const isSent = [...state.lines.values()].some(
      (other) => saysTheSame(line, other) && isWithin(state, other, prompts),
    );
    const isOverLimit = turnLimit !== undefined && tokens > 0 && state.spent + tokens > turnLimit;
    if (isSent || isOverLimit) continue;
    // Only an action's claim has a limit, and only actions count towards it.
    if (turnLimit !== undefined) state.spent += tokens;
    state.lines.set(line.hash, { ...line, turn: state.turn });
    if (forTurn) state.undoAtNextPrompt.push(() => state.lines.delete(line.hash));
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
    for (const undo of parent.undoAtNextPrompt.splice(0)) undo();
    subagents.length = 0;
    promptId = id;
    Object.assign(parent, { turn: parent.turn + 1, spent: 0, wasCompacted: false });
  };

  const dropLines = (isDropped: (line: DatedLine) => boolean): void => {
    for (const line of parent.lines.values()) if (isDropped(line)) parent.lines.delete(line.hash);
  };

  const apply = (event: LogEvent): ReadonlyArray<string> => {
    const state = current();
    // Claims, holds and notes belong to whoever is working: the latest subagent, or else the parent.
    if (event.kind === "claim") return applyClaim(state, event, resendAfter);
    if (event.kind === "hold") return applyHold(state, event);
    if (event.kind === "read") state.filesRead = [...state.filesRead, ...event.files];
    if (event.kind === "touched") state.notesTouched = [...state.notesTouched, ...event.files];

    // The other events are about the conversation as a whole.
    if (event.kind === "prompt") beginTurn(event.id);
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
