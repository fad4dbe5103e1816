import * as Effect from "effect/Effect";
import { accept, acceptEach } from "../../programs/accept.js";
import { requireEnabled } from "../../programs/settings.js";
import { wording } from "../../programs/short-ids.js";
import { parseProposalNumbers } from "../../rules/options.js";
import { joinReports, proposalItem, reportOf, says } from "../../rules/reports.js";
import { ProposalList } from "../../services/ProposalList.js";
import type { Action } from "../command.js";
import { type CliCommand, defineCommand } from "../command.js";
import { openKeyboard } from "../keys.js";
import { flag } from "../options.js";
import { isInteractive, print, show, showOutcome } from "../output.js";

/** Nothing is preselected: only "y" saves, and Enter does nothing. */
const walkThrough: Action = Effect.gen(function* () {
  yield* requireEnabled;
  const { read } = yield* ProposalList;
  const { proposals, accepted } = yield* read;
  const waiting = proposals.filter(({ number }) => !accepted.includes(number));
  if (waiting.length === 0) return yield* print("No proposals are waiting. Run nanocoder-memory propose first.");
  const nextKey = yield* openKeyboard;
  for (const proposal of waiting) {
    yield* show(false, undefined, says("", proposalItem(proposal), "Save it? y = yes, n = no, q = quit"));
    const key = yield* Effect.repeat(nextKey, { until: (name) => ["y", "n", "q", "escape"].includes(name) });
    if (key === "q" || key === "escape") return;
    if (key === "n") continue;
    if ((yield* read).proposals[proposal.number - 1]?.content !== proposal.content) {
      return yield* print("The list was replaced meanwhile, so this one was not saved. Run accept again.");
    }
    yield* showOutcome(false, accept(proposal.number));
  }
}).pipe(Effect.scoped);

export const acceptCommand: CliCommand = defineCommand(
  {
    name: "accept",
    args: "[N...]",
    summary: "Save proposals by number, or review them one by one",
    example: "accept 1 3",
  },
  flag("json"),
  (json, words) =>
    Effect.gen(function* () {
      if (words.length === 0 && !json && isInteractive()) return yield* walkThrough;
      const outcomes = yield* acceptEach(yield* parseProposalNumbers(words));
      const written = yield* wording;
      if (json)
        yield* show(
          true,
          outcomes.length === 1 ? outcomes[0] : outcomes,
          joinReports(outcomes.map((one) => reportOf(one, written))),
        );
      else for (const outcome of outcomes) yield* show(false, outcome, reportOf(outcome, written));
    }),
);
