import { lastTouched } from "../memory/details.js";
import type { Memory } from "../memory/memory.js";
import { hashOf } from "../text/hash.js";
import { type Fields, fieldsOf, itemsOf, textOf } from "../text/json.js";
import type { Line } from "./recall.js";
import type { Sent, SentLine } from "./sent.js";

// A conversation's file is only appended to, so hooks that run at once need no lock: each appends its claim, then
// replays the file to see which lines it has won. The hook loads no codec, so the lines are read field by field.

export const sentVersion = 2;

interface State extends Sent {
  lines: Map<string, SentLine & { readonly turn: number }>;
  turn: number;
  spent: number;
}

export interface Replayed extends Sent {
  /** The hashes that the claim with the given nonce has won, to send or to withdraw. */
  readonly won: ReadonlySet<string>;
}

/** Whether a line was sent, and recently enough to count. */
export const isStillSent = ({ lines, turn }: Sent, print: string, resendAfter = Infinity): boolean =>
  turn - (lines.get(print)?.turn ?? -Infinity) < resendAfter;

/** Applies a claim, and gives the hashes that it wins. */
const applyClaim = (
  state: State,
  { lines, withdraws, turnLimit }: Fields,
  resendAfter: number | undefined,
): ReadonlyArray<string> => {
  const won = itemsOf(withdraws)
    .map(textOf)
    .filter((print) => state.lines.delete(print));
  for (const { print, id, text, pool, tokens } of itemsOf(lines).map(fieldsOf)) {
    const spent = state.spent + (turnLimit === undefined ? 0 : Number(tokens));
    if (isStillSent(state, textOf(print), resendAfter) || spent > Number(turnLimit)) continue;
    state.spent = spent;
    state.lines.set(textOf(print), {
      print: textOf(print),
      id: textOf(id),
      text: textOf(text),
      pool: textOf(pool),
      turn: state.turn,
    });
    won.push(textOf(print));
  }
  return won;
};

/** What a conversation has been sent, after all the entries of its log. */
export const replay = (entries: ReadonlyArray<Fields>, resendAfter?: number, nonce?: string): Replayed => {
  const fresh = (): State => ({ lines: new Map(), turn: 0, spent: 0 });
  const parent = fresh();
  const subagents: Array<State> = [];
  let won: ReadonlyArray<string> = [];
  let promptId: unknown;
  for (const entry of entries) {
    const state = subagents.at(-1) ?? parent;
    // Version 1 is one line: how many prompts ago each line was sent.
    for (const [print, age] of Object.entries(entry.version === 1 ? fieldsOf(entry.sent) : {})) {
      parent.lines.set(print, { print, id: "", text: "", pool: "", turn: -Number(age) });
    }
    if (entry.version !== sentVersion) continue;
    if (entry.kind === "claim") {
      const granted = applyClaim(state, entry, resendAfter);
      if (entry.nonce === nonce) won = granted;
    } else if (entry.kind === "delegate") subagents.push(fresh());
    else if (entry.kind === "return") subagents.pop();
    else if (entry.kind === "prompt" && !(entry.id && entry.id === promptId)) {
      [subagents.length, parent.turn, parent.spent, promptId] = [0, parent.turn + 1, 0, entry.id];
    } else if (entry.kind === "lost") {
      for (const print of itemsOf(entry.prints).map(textOf))
        if (parent.lines.get(print)?.turn !== parent.turn) parent.lines.delete(print);
    } else if (entry.kind === "resume") {
      // A resumed conversation may have gone back to any message, so only the first turn is sure to remain.
      for (const { print, turn } of parent.lines.values()) if (turn > 1) parent.lines.delete(print);
    }
  }
  return { ...(subagents.at(-1) ?? parent), won: new Set(won) };
};

const textHashes = new WeakMap<Memory, string>();

export const textHash = (memory: Memory): string => {
  const found = textHashes.get(memory) ?? hashOf(memory.content, 8);
  textHashes.set(memory, found);
  return found;
};

/** Must not change, or a conversation that is running during an upgrade would be sent everything again. */
export const lineHash = ({ memory, text }: Line): string =>
  hashOf(JSON.stringify([memory.id, lastTouched(memory), text]));
