import * as Struct from "effect/Struct";
import type { Memory } from "../../schema/memory/memory.js";
import { byPool } from "../../schema/memory/pools.js";
import type { ActionRequest, Candidate } from "../../schema/recall/recall.js";
import { defaults } from "../../schema/settings.js";
import { type Evidence, gatherEvidence, type Signals } from "./action-signals.js";
import type { MemoryIndex } from "./memory-index.js";
import { makeAdmitter } from "./prompt-ranking.js";

/** A logistic model of whether a memory is needed. `npm run bench -- fit FOLDER` gives these. */
export const weights: Readonly<Signals> = {
  base: -4.13,
  glob: 0.95,
  rareGlob: 1.87,
  folder: 0.24,
  pathWords: 5.88,
  textWords: 9.82,
  identifiers: 1.35,
  promptWords: 9.36,
  length: 0.14,
  isEdit: -0.57,
  hasCues: -0.27,
};

/** A memory with cues has said when it applies, so words in common count for less where no glob of its own matches. */
const missedCuesPenalty = 2;

/** The odds that the task needs this memory. */
const scoreOf = ({ signals }: Evidence): number => {
  const logOdds = Struct.keys(weights).reduce((sum, name) => sum + weights[name] * signals[name], 0);
  return Math.exp(logOdds - (signals.hasCues && !signals.glob ? missedCuesPenalty : 0));
};

/** The odds that a memory needs. They are low, since a miss costs far more than a needless line, and lowest for an edit. */
const barFor = ({ budget, edit }: ActionRequest, storeSize: number): number => {
  const byBudget = (edit === undefined ? 0.05 : 0.021) * Math.sqrt(defaults.budget / budget);
  // In a small store every word looks rare, so a low bar would send all of it for any action.
  return Math.max(byBudget, 0.16 / Math.sqrt(storeSize));
};

export interface ActionRanking {
  /** Best first, without the memories that the conversation was sent. */
  readonly candidates: ReadonlyArray<Candidate>;
  /** The memories that may use the turn's reserve. */
  readonly reserved: ReadonlySet<Memory>;
}

export const rankForAction = (
  index: MemoryIndex,
  request: ActionRequest,
  bracketedNames: ReadonlyArray<string>,
): ActionRanking => {
  const bar = barFor(request, index.memories.length);
  const scored = gatherEvidence(index, request, bracketedNames)
    .filter(({ memory }) => !request.has(memory))
    .map((evidence) => ({ ...evidence, score: scoreOf(evidence) }))
    // A rare name goes first, because a later action at the same file will not bring it up again.
    .sort((a, b) => Number(b.isRare) - Number(a.isRare) || b.score - a.score || byPool(a.memory, b.memory));
  const admit = makeAdmitter(request.limit);
  return {
    candidates: scored.map(({ memory, reasons: matched, isCertain, isRare, score }) => ({
      ...{ memory, matched, score },
      verdict: admit(memory, isCertain || isRare || score >= bar ? "kept" : "weak"),
    })),
    reserved: new Set(scored.filter(({ isRare }) => isRare).map(({ memory }) => memory)),
  };
};
