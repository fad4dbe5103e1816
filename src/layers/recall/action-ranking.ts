import * as Struct from "effect/Struct";
import { pathsOf } from "../../schema/memory/details.js";
import { byPool } from "../../schema/memory/pools.js";
import type { Memory } from "../../schema/memory.js";
import { type ActionRequest, type Candidate, turnTotal } from "../../schema/recall/recall.js";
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

/** The odds that a guess needs. They are low, since a miss costs far more than a needless line, and lowest for an edit. */
const barFor = ({ budget, edit, files }: ActionRequest, storeSize: number): number => {
  const usual = edit !== undefined ? 0.03 : files.length > 0 ? 0.05 : 0.15;
  // In a small store every word looks rare, so a low bar would send all of it for any action.
  return Math.max(usual * Math.sqrt(defaults.budget / budget), 0.16 / Math.sqrt(storeSize));
};

/** This many of the best memories whose globs match an action's files are exempt from its token limits. */
const exemptGlobMatches = 3;

export interface ActionRanking {
  /** Best first, without the memories that the conversation was sent. */
  readonly candidates: ReadonlyArray<Candidate>;
  /** The size up to which the action's block may grow for a memory. */
  readonly roomFor: (memory: Memory) => number;
  /** The memories that a glob, a command or a name points straight at. The other candidates are guesses. */
  readonly matches: ReadonlySet<Memory>;
}

export const rankForAction = (
  index: MemoryIndex,
  request: ActionRequest,
  bracketedNames: ReadonlyArray<string>,
): ActionRanking => {
  const { budget, spent, limit, files, maxTokens = budget, has, hadLongAgo = () => false } = request;
  const unsent = gatherEvidence(index, request, bracketedNames)
    .filter(({ memory, isRare }) => !has(memory) && (isRare || !hadLongAgo(memory)))
    .map((evidence) => ({ ...evidence, score: scoreOf(evidence) }))
    .sort((a, b) => b.score - a.score || byPool(a.memory, b.memory));
  const memoriesOf = (some: ReadonlyArray<Evidence>): ReadonlySet<Memory> => new Set(some.map(({ memory }) => memory));
  const exempt = memoriesOf(unsent.filter(({ glob }) => glob !== undefined).slice(0, exemptGlobMatches));
  const matches = memoriesOf(unsent.filter(({ isCertain, isRare }) => isCertain || isRare));

  // A rare name goes first, because a later action at the same file will not bring it up again.
  // A memory for other folders goes last, unless no memory for these files has its rare name.
  const reasonsHere = new Set(unsent.flatMap(({ glob, reasons }) => (glob === undefined ? [] : reasons)));
  const tierOf = ({ memory, glob, isRare, reasons }: Evidence): number => {
    const isForOtherFolders = glob === undefined && files.length > 0 && pathsOf(memory).length > 0;
    const hasOwnName = isRare && reasons.some((reason) => reason.startsWith("name ") && !reasonsHere.has(reason));
    return isForOtherFolders && !hasOwnName ? 0 : isRare ? 2 : 1;
  };
  const bar = barFor(request, index.memories.length);
  const admit = makeAdmitter(limit);
  const candidates = unsent
    .sort((a, b) => tierOf(b) - tierOf(a))
    .map(({ memory, reasons: matched, score }) => ({
      memory,
      matched,
      score,
      verdict: admit(memory, matches.has(memory) || score >= bar ? "kept" : "weak"),
    }));
  const roomFor = (memory: Memory): number =>
    exempt.has(memory) ? Infinity : Math.min(maxTokens, matches.has(memory) ? Infinity : turnTotal(budget) - spent);
  return { candidates, roomFor, matches };
};
