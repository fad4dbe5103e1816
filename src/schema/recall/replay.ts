import { lastTouched } from "../memory/details.js";
import type { Memory } from "../memory/memory.js";
import { hashOf } from "../text/hash.js";
import { type Fields, fieldsOf, itemsOf, textOf } from "../text/json.js";
import type { Line } from "./recall.js";
import type { Sent, SentLine } from "./sent.js";

// A conversation's file is only appended to, so hooks that run at once need no lock: each appends its claim, and all
// come to the same verdict by replaying the file. The hook loads no codec, so the lines are read field by field.

export const sentVersion = 2;

interface State extends Sent {
  given: Map<string, SentLine & { readonly turn: number }>;
  turn: number;
  spent: number;
}

export interface Replayed extends Sent {
  /** The prints that the claim with the given nonce has won, to send or to withdraw. */
  readonly won: ReadonlySet<string>;
}

export const isStillSent = ({ given, turn }: Sent, print: string, resendAfter = Infinity): boolean =>
  turn - (given.get(print)?.turn ?? -Infinity) < resendAfter;

const grant = (
  state: State,
  { lines, withdraws, turnLimit }: Fields,
  resendAfter: number | undefined,
): ReadonlyArray<string> => {
  const won = itemsOf(withdraws)
    .map(textOf)
    .filter((print) => state.given.delete(print));
  for (const { print, id, text, pool, tokens } of itemsOf(lines).map(fieldsOf)) {
    const spent = state.spent + (turnLimit === undefined ? 0 : Number(tokens));
    if (isStillSent(state, textOf(print), resendAfter) || spent > Number(turnLimit)) continue;
    state.spent = spent;
    state.given.set(textOf(print), {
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

export const replay = (entries: ReadonlyArray<Fields>, resendAfter?: number, nonce?: string): Replayed => {
  const fresh = (): State => ({ given: new Map(), turn: 0, spent: 0 });
  const parent = fresh();
  const subagents: Array<State> = [];
  let won: ReadonlyArray<string> = [];
  let promptId: unknown;
  for (const entry of entries) {
    const state = subagents.at(-1) ?? parent;
    // Version 1 is one line: how many prompts ago each print was sent.
    for (const [print, age] of Object.entries(entry.version === 1 ? fieldsOf(entry.sent) : {})) {
      parent.given.set(print, { print, id: "", text: "", pool: "", turn: -Number(age) });
    }
    if (entry.version !== sentVersion) continue;
    if (entry.kind === "claim") {
      const granted = grant(state, entry, resendAfter);
      if (entry.nonce === nonce) won = granted;
    } else if (entry.kind === "delegate") subagents.push(fresh());
    else if (entry.kind === "return") subagents.pop();
    else if (entry.kind === "prompt" && !(entry.id && entry.id === promptId)) {
      [subagents.length, parent.turn, parent.spent, promptId] = [0, parent.turn + 1, 0, entry.id];
    } else if (entry.kind === "lost") {
      for (const print of itemsOf(entry.prints).map(textOf))
        if (parent.given.get(print)?.turn !== parent.turn) parent.given.delete(print);
    } else if (entry.kind === "resume") {
      // It may have gone back to any message, and only the first turn is sure to remain.
      for (const { print, turn } of parent.given.values()) if (turn > 1) parent.given.delete(print);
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

/** As release 0.1.0 made it, so that a conversation outlives an upgrade. */
export const lineHash = ({ memory, text }: Line): string =>
  hashOf(JSON.stringify([memory.id, lastTouched(memory), text]));
