import * as Effect from "effect/Effect";
import { outcomeReport } from "../../programs/commands/memories.js";
import { proposalItem } from "../../programs/commands/proposals.js";
import { okReport } from "../../programs/commands/reports.js";
import { displayOptions } from "../../programs/memories/pools.js";
import { requireEnabled } from "../../programs/memories/settings.js";
import { accept } from "../../programs/proposals/accept.js";
import { Proposals } from "../../services/Proposals.js";
import { openKeyboard, print, type Screen, show } from "./terminal.js";

/** Nothing is preselected: only "y" saves, and Enter does nothing. */
export const acceptScreen: Screen = Effect.gen(function* () {
  yield* requireEnabled;
  const { list: read } = yield* Proposals;
  const { proposals, accepted } = yield* read;
  const waiting = proposals.filter(({ number }) => !accepted.includes(number));
  if (waiting.length === 0) return yield* print("No proposals are waiting. Run nanocoder-memory propose first.");
  const nextKey = yield* openKeyboard;
  for (const proposal of waiting) {
    yield* show(
      okReport("", proposalItem(proposal, (yield* displayOptions).shortId), "Save it? y = yes, n = no, q = quit"),
    );
    const key = yield* Effect.repeat(nextKey, { until: (name) => ["y", "n", "q", "escape"].includes(name) });
    if (key === "q" || key === "escape") return;
    if (key === "n") continue;
    if ((yield* read).proposals[proposal.number - 1]?.content !== proposal.content) {
      return yield* print("The list was replaced meanwhile, so this one was not saved. Run accept again.");
    }
    yield* show(yield* outcomeReport(yield* accept(proposal.number)));
  }
}).pipe(Effect.scoped);
