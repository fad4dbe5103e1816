import * as Struct from "effect/Struct";
import type { Memory } from "../../schema/memory/memory.js";
import { byPool } from "../../schema/memory/pools.js";
import type { ActionRequest } from "../../schema/recall/recall.js";
import { gatherEvidence, type Signals } from "./action-signals.js";
import type { MemoryIndex } from "./memory-index.js";

/** A logistic model of whether a memory is needed. docs/benchmarks.md says how it was fitted. */
const weights: Readonly<Signals> = {
  glob: 1.2,
  rareGlob: 2.4,
  longGlob: -0.8,
  folder: 0.2,
  pathWords: 6.6,
  textWords: 10.7,
  identifiers: 1.25,
  promptWords: 6.9,
  isEdit: -0.55,
  hasCues: -1.4,
};

/** The fewer memories there are, the less likely a match is to be chance. */
const barFor = (storeSize: number): number => 1.66 + 0.2 * Math.log(storeSize / 140);

/** The most memories for one action, and the most of those that only their score speaks for. */
const max = { inAll: 3, byScore: 2 } as const;

export interface Ranked {
  readonly memory: Memory;
  readonly matched: ReadonlyArray<string>;
  readonly score: number;
  readonly verdict: "kept" | "weak" | "limit";
}

/** Best first. Memories that the conversation holds are left out. */
export const rankForAction = (index: MemoryIndex, request: ActionRequest): ReadonlyArray<Ranked> => {
  // Early in a turn there is room for any memory whose glob matches, however many others do.
  const hasRoom = request.spent < request.budget / 2;
  const scored = gatherEvidence(index, request)
    .filter(({ memory }) => !request.isHeld(memory))
    .map((evidence) => ({
      ...evidence,
      score: Struct.keys(weights).reduce((sum, name) => sum + weights[name] * evidence.signals[name], 0),
    }))
    .sort((a, b) => Number(b.isCertain) - Number(a.isCertain) || b.score - a.score || byPool(a.memory, b.memory));
  let kept = 0;
  return scored.map(({ memory, reasons: matched, signals, isCertain, score }) => {
    if (!(isCertain || score >= barFor(index.memories.length) || (hasRoom && signals.glob > 0)))
      return { memory, matched, score, verdict: "weak" };
    const isKept = kept++ < Math.min(request.limit, isCertain ? max.inAll : max.byScore);
    return { memory, matched, score, verdict: isKept ? "kept" : "limit" };
  });
};
