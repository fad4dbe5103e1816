import * as Arr from "effect/Array";
import * as Struct from "effect/Struct";
import { pathsOf } from "../../schema/memory/details.js";
import type { Memory } from "../../schema/memory/memory.js";
import { byPool } from "../../schema/memory/pools.js";
import { turnReserve, turnTotal } from "../../schema/recall/action.js";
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
  /** The size up to which the action's block may grow for a memory. */
  readonly roomFor: (memory: Memory) => number;
  /** The memories whose glob has brought the conversation nothing yet. */
  readonly firstInArea: ReadonlySet<Memory>;
}

/** A rare name goes first, because a later action at the same file will not bring it up again. One for other folders goes last. */
const tierOf = ({ memory, glob, isRare }: Evidence, { files }: ActionRequest): number =>
  glob === undefined && files.length > 0 && pathsOf(memory).length > 0 ? 0 : isRare ? 2 : 1;

export const rankForAction = (
  index: MemoryIndex,
  request: ActionRequest,
  bracketedNames: ReadonlyArray<string>,
): ActionRanking => {
  const { budget, spent, limit, maxTokens = budget, has, hadLongAgo = () => false } = request;
  const bar = barFor(request, index.memories.length);
  const [unsent, sent] = Arr.partition(
    gatherEvidence(index, request, bracketedNames),
    ({ memory, isRare }) => has(memory) || (hadLongAgo(memory) && !isRare),
  );
  const servedGlobs = new Set(sent.map(({ glob }) => glob));
  const firstInArea = new Set(
    unsent.filter(({ glob }) => glob !== undefined && !servedGlobs.has(glob)).map(({ memory }) => memory),
  );
  const scored = unsent
    .map((evidence) => ({ ...evidence, tier: tierOf(evidence, request), score: scoreOf(evidence) }))
    .sort((a, b) => b.tier - a.tier || b.score - a.score || byPool(a.memory, b.memory));
  const rare = new Set(scored.filter(({ isRare }) => isRare).map(({ memory }) => memory));
  const left = turnTotal(budget) - spent;
  const roomFor = (memory: Memory): number => {
    const usual = Math.min(maxTokens, left + (rare.has(memory) ? turnReserve(budget) : 0));
    if (!firstInArea.has(memory)) return usual;
    // A few rules for one area come together, and an area that is reached late in a turn still gets its share.
    const whole = firstInArea.size <= limit && maxTokens > budget ? left : 0;
    return Math.max(usual, whole, Math.min(budget, left + turnTotal(budget)));
  };
  const admit = makeAdmitter(limit);
  const candidates = scored.map(({ memory, reasons: matched, isCertain, isRare, score }) => ({
    ...{ memory, matched, score },
    verdict: admit(memory, isCertain || isRare || score >= bar ? "kept" : "weak"),
  }));
  return { candidates, roomFor, firstInArea };
};
