import type { Verdict } from "../../schema/recall/recall.js";
import type { Matching } from "../../schema/settings.js";
import type { Match, Matches } from "./matching.js";

/** `rank` counts from 0 among the matches. */
type Rule = (match: Match, all: Matches, rank: number) => Verdict;

/** Nanocoder's rule. */
const strict: Rule = ({ matched, namesCategory }, { keywords }) => {
  if (matched.length * 10 < keywords.length) return "coverage";
  return namesCategory || matched.length >= 2 || matched.length * 2 >= keywords.length ? "kept" : "single-hit";
};

/** Chance matches score higher with a longer prompt and a larger store, so the bar rises with both, and with rank. */
const adaptive: Rule = ({ score }, { weight, storeSize }, rank) => {
  const bar = 0.42 * weight ** 0.4 * Math.max(1, storeSize / 100) ** 0.1;
  if (score < bar) return "weak";
  return score < bar * (1 + 0.05 * rank) ? "outranked" : "kept";
};

export const admission: Readonly<Record<Matching, Rule>> = { strict, adaptive };
