import * as Effect from "effect/Effect";
import { usage } from "../../rules/options.js";
import { asRanges, parseRanges } from "../../rules/proposals/numbers.js";
import type { Wording } from "../../rules/reports.js";
import { reportOf, says } from "../../rules/reports.js";
import { counted } from "../../rules/text/text.js";
import { binaryName } from "../../schema/agents.js";
import type { MemoryError } from "../../schema/errors.js";
import type { Memory } from "../../schema/memory.js";
import { limits } from "../../schema/memory.js";
import type { AcceptOutcome } from "../../schema/outcomes.js";
import { proposalLimits } from "../../schema/proposals.js";
import type { Report } from "../../schema/report.js";
import type { Proposing } from "../../services/capabilities.js";
import { acceptEach } from "../accept.js";
import type { AcceptedMany } from "../accept-many.js";
import { acceptMany } from "../accept-many.js";
import { wording } from "../short-ids.js";
import { command, flag } from "./command.js";
import type { ChatCommand } from "./shared.js";

const manyReport = (
  { outcomes, added, replaced, left, passedOver, warnings }: AcceptedMany,
  words: Wording,
): Report => {
  const { spelling, shortId } = words;
  const refused = outcomes.find(({ _tag }) => _tag === "NoSuchProposal");
  if (refused) return reportOf(refused, words);
  const naming = (verb: string, memories: ReadonlyArray<Memory>): ReadonlyArray<string> =>
    memories.length === 0 ? [] : [`${spelling} ${verb} ${memories.map(({ id }) => shortId(id)).join(" ")}`];
  const undo = [...naming("delete", added), ...naming("restore", replaced)].join(
    spelling === binaryName ? " && " : ", then ",
  );
  const unsaved = (numbers: ReadonlyArray<number>, why: string): ReadonlyArray<string> =>
    numbers.length === 0
      ? []
      : [`${counted(numbers.length, "proposal is", "proposals are")} left (${asRanges(numbers)}): ${why}`];
  return {
    ...says(`Saved ${counted(added.length)}.`, ...(undo ? ["Undo that with:", `  ${undo}`] : [])),
    warnings: [
      ...unsaved(passedOver, "--all passes over what carries a warning or replaces a memory. Accept those by number."),
      ...unsaved(
        left,
        `saving many at once stops ${proposalLimits.spareRoom} short of the cap of ${limits.memories}. Delete some memories, or accept single numbers.`,
      ),
      ...warnings,
    ],
  };
};

type AcceptResult = AcceptOutcome | ({ readonly _tag: "Reviewed" } & (Pick<AcceptedMany, "outcomes"> | AcceptedMany));

export const acceptCommand: ChatCommand = command({
  name: "accept",
  args: "[N|N-M...]",
  summary: "Save proposals by number, or review them one by one",
  example: "accept 1 3-7",
  options: { all: flag("Every proposal that has no warning and replaces nothing") },
  run: ({ option, words }): Effect.Effect<AcceptResult, MemoryError, Proposing> =>
    Effect.gen(function* () {
      if (option("all") && words.length > 0) return yield* usage("Give numbers or --all, not both.");
      const given = option("all") ? undefined : yield* parseRanges(words);
      if (!given?.isPlain) return { _tag: "Reviewed", ...(yield* acceptMany(given?.ranges ?? "all")) } as const;
      const outcomes = yield* acceptEach(given.ranges.map(([number]) => number));
      return outcomes[0] && outcomes.length === 1 ? outcomes[0] : ({ _tag: "Reviewed", outcomes } as const);
    }),
  json: (result) => (result._tag === "Reviewed" ? result.outcomes : result),
  report: (result) =>
    Effect.map(wording, (words) =>
      "added" in result
        ? manyReport(result, words)
        : (result._tag === "Reviewed" ? result.outcomes : [result]).map((one) => reportOf(one, words)),
    ),
});
