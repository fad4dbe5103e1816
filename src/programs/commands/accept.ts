import * as Effect from "effect/Effect";
import { parseProposalNumbers } from "../../rules/options.js";
import { reportOf } from "../../rules/reports.js";
import { acceptEach } from "../accept.js";
import { wording } from "../short-ids.js";
import { command } from "./command.js";
import type { ChatCommand } from "./shared.js";

export const acceptCommand: ChatCommand = command({
  name: "accept",
  args: "[N...]",
  summary: "Save proposals by number, or review them one by one",
  example: "accept 1 3",
  options: {},
  run: ({ words }) =>
    Effect.gen(function* () {
      const outcomes = yield* acceptEach(yield* parseProposalNumbers(words));
      return outcomes[0] && outcomes.length === 1 ? outcomes[0] : ({ _tag: "Reviewed", outcomes } as const);
    }),
  json: (result) => (result._tag === "Reviewed" ? result.outcomes : result),
  report: (result) =>
    Effect.map(wording, (words) =>
      (result._tag === "Reviewed" ? result.outcomes : [result]).map((one) => reportOf(one, words)),
    ),
});
