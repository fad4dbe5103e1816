import { lastTouched } from "../memory/details.js";
import { oldTeamFile, sourceOf, textKey } from "../memory/markdown.js";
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
  wasCompacted: boolean;
  filesRead: Array<string>;
  /** What the next prompt takes back, because it stood in this turn's system prompt. */
  undo: Array<() => void>;
}

/** Whether a line was sent, and recently enough to count. */
export const isStillSent = ({ lines, turn }: Sent, print: string, resendAfter = Infinity): boolean =>
  turn - (lines.get(print)?.turn ?? -Infinity) < resendAfter;

/** Applies a claim, and gives the hashes that it wins. */
const applyClaim = (
  state: State,
  { lines, withdraws, turnLimit, forTurn }: Fields,
  resendAfter: number | undefined,
): ReadonlyArray<string> => {
  const won: Array<string> = [];
  for (const print of itemsOf(withdraws).map(textOf)) {
    const line = state.lines.get(print);
    if (line === undefined) continue;
    state.lines.delete(print);
    if (forTurn) state.undo.push(() => state.lines.set(print, line));
    won.push(print);
  }
  for (const { print: hash, id, text, key, pool, tokens } of itemsOf(lines).map(fieldsOf)) {
    const print = textOf(hash);
    const spent = state.spent + (turnLimit === undefined ? 0 : Number(tokens));
    const isRepeat = (line: SentLine): boolean =>
      line.key === key && line.id !== id && line.print !== print && isStillSent(state, line.print, resendAfter);
    if ([...state.lines.values()].some(isRepeat)) continue;
    if (isStillSent(state, print, resendAfter) || (spent > state.spent && spent > Number(turnLimit))) continue;
    state.spent = spent;
    state.lines.set(print, {
      print,
      id: textOf(id),
      text: textOf(text),
      key: textOf(key),
      pool: textOf(pool),
      turn: state.turn,
    });
    if (forTurn) state.undo.push(() => state.lines.delete(print));
    won.push(print);
  }
  return won;
};

export interface Replay {
  /** Takes the log's next entry. For a claim, gives the hashes that it wins, to send or to withdraw. */
  readonly apply: (entry: Fields) => ReadonlyArray<string>;
  readonly sent: () => Sent;
}

/** Works out what a conversation has been sent, an entry at a time. */
export const startReplay = (resendAfter?: number): Replay => {
  const fresh = (): State => ({ lines: new Map(), turn: 0, spent: 0, wasCompacted: false, filesRead: [], undo: [] });
  const parent = fresh();
  const subagents: Array<State> = [];
  const current = (): State => subagents.at(-1) ?? parent;
  let promptId: unknown;

  const beginTurn = (id: unknown): void => {
    for (const undo of parent.undo.splice(0)) undo();
    subagents.length = 0;
    promptId = id;
    Object.assign(parent, { turn: parent.turn + 1, spent: 0, wasCompacted: false });
  };

  const apply: Replay["apply"] = (entry) => {
    // Version 1 is one line: how many prompts ago each line was sent.
    for (const [print, age] of Object.entries(entry.version === 1 ? fieldsOf(entry.sent) : {})) {
      parent.lines.set(print, { print, id: "", text: "", key: "", pool: "", turn: -Number(age) });
    }
    if (entry.version !== sentVersion) return [];
    if (entry.kind === "claim") return applyClaim(current(), entry, resendAfter);
    if (entry.kind === "read") current().filesRead.push(...itemsOf(entry.files).map(textOf));
    else if (entry.kind === "delegate") subagents.push(fresh());
    else if (entry.kind === "return") subagents.pop();
    else if (entry.kind === "compact") parent.wasCompacted = true;
    else if (entry.kind === "prompt" && !(entry.id && entry.id === promptId)) beginTurn(entry.id);
    else if (entry.kind === "lost") {
      for (const print of itemsOf(entry.prints).map(textOf))
        if (parent.lines.get(print)?.turn !== parent.turn) parent.lines.delete(print);
    } else if (entry.kind === "resume") {
      // A resumed conversation may have gone back to any message, so only the first turn is sure to remain.
      for (const { print, turn } of parent.lines.values()) if (turn > 1) parent.lines.delete(print);
    }
    return [];
  };
  return { apply, sent: current };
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
export const lineHash = ({ memory, text, warning }: Line): string =>
  hashOf(
    JSON.stringify(
      sourceOf(memory) && memory.file !== oldTeamFile
        ? [textKey(memory), warning]
        : [memory.id, lastTouched(memory), text],
    ),
  );
