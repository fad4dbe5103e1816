import type { Candidate, Explanation, Verdict } from "../../schema/recall.js";
import type { Item, Report } from "../../schema/report.js";
import { memoryItem, says } from "../reports.js";
import type { ShortId } from "../store/ids.js";
import { findSecret } from "../text/secrets.js";
import { counted, truncate } from "../text/text.js";

const shownDropped = 15;

const reasons = ({ keywords, limit, budget }: Explanation): Readonly<Record<Verdict, string>> => ({
  pinned: "kept: pinned",
  kept: "kept",
  coverage: `dropped: coverage, it matches under 10% of the ${keywords.length} keywords`,
  "single-hit": "dropped: single hit, one keyword is less than half of the prompt",
  weak: "dropped: weak, the score is too low for a prompt of this length",
  outranked: "dropped: outranked, the score is too low to follow the better matches",
  limit: `dropped: limit, only the best ${limit} are considered`,
  budget: `dropped: budget, it does not fit in what is left of ${budget} tokens`,
});

export const explanationReport = (explanation: Explanation, prompt: string, shortId: ShortId): Report => {
  const { enabled, matching, budget, tokens, keywords, candidates, memories, adaptiveWouldAdd } = explanation;
  if (!enabled) return says("Semantic memory is turned off, so nothing is recalled.");
  const itemOf = ({ memory, matched, score, verdict }: Candidate): Item => ({
    ...memoryItem(memory, shortId),
    notes: [
      ...(matched.length > 0 ? [`score ${score.toFixed(2)}, matched: ${matched.join(" ")}`] : []),
      reasons(explanation)[verdict],
    ],
  });
  const dropped = candidates.filter(({ memory }) => !memories.includes(memory));
  const listed = findSecret(prompt)
    ? "(hidden: the prompt seems to hold a credential)"
    : truncate(keywords.join(" "), 600);
  const rows = [
    `Keywords (${keywords.length}): ${listed || "none, only common words"}`,
    `Recalled ${counted(memories.length)} in ${tokens} of ${budget} tokens, with ${matching} matching.`,
    ...candidates.filter(({ memory }) => memories.includes(memory)).map(itemOf),
    ...dropped.slice(0, shownDropped).map(itemOf),
    ...(dropped.length > shownDropped
      ? [`${dropped.length - shownDropped} more were dropped. --json lists them all.`]
      : []),
    ...(candidates.length === 0 ? ["No memory shares a keyword with the prompt."] : []),
    ...(adaptiveWouldAdd.length === 0
      ? []
      : [
          `Adaptive matching would also recall: ${adaptiveWouldAdd.map(({ id }) => shortId(id)).join(", ")}`,
          "Switch to it with: nanocoder-memory config matching adaptive",
        ]),
  ];
  return { ...says(), rows };
};
