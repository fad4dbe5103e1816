import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { type BadUsage, type MemoryError, usage } from "../../schema/errors.js";
import { changesOnlyCues } from "../../schema/memory/drafts.js";
import type { AcceptOutcome, NoSuchProposal } from "../../schema/outcomes.js";
import type { Proposal, SavedProposals } from "../../schema/proposals.js";
import type { Proposing, Writing } from "../../services/capabilities.js";
import { readCommandPrefix } from "../../services/Input.js";
import { Proposals, type ProposalsChange } from "../../services/Proposals.js";
import { teamPool } from "../memories/pools.js";
import { requireEnabled } from "../memories/settings.js";
import { type SavedInBulk, saveDraft, saveInBulk } from "./save-drafts.js";

// Accepting picks proposals of the numbered list, saves them, and marks them as accepted. All of that happens under
// the list's lock, so that `propose` cannot renumber the list in between.

type Range = readonly [from: number, to: number];

const rangePattern = /^(\d{1,9})(?:[-–](\d{1,9}))?$/;

/** Parses words such as "1 3-7,9". `isPlain` means that they held only single numbers. */
export const parseRanges = (
  words: ReadonlyArray<string>,
): Either.Either<{ readonly ranges: ReadonlyArray<Range>; readonly isPlain: boolean }, BadUsage> => {
  const parts = words.flatMap((word) => word.replace(/,$/, "").split(",")).map((word) => rangePattern.exec(word));
  const ranges = parts.map((found): Range => [Number(found?.[1]), Number(found?.[2] ?? found?.[1])]);
  return ranges.length > 0 && ranges.every(([from, to]) => from <= to)
    ? Either.right({ ranges, isPlain: parts.every((found) => found?.[2] === undefined) })
    : usage("Give the numbers of the proposals to save, such as: accept 1 3, accept 2-9 or accept --all");
};

/** Formats ascending numbers as `accept` takes them: 1, 2, 3, 5 becomes "1-3 5". */
export const formatRanges = (numbers: ReadonlyArray<number>): string =>
  numbers
    .map((number, at) =>
      numbers[at - 1] !== number - 1 ? ` ${number}` : numbers[at + 1] !== number + 1 ? `-${number}` : "",
    )
    .join("")
    .trim();

/** `accept --all` passes over these. */
const needsReview = (proposal: Proposal): boolean =>
  proposal.warnings.length > 0 || (proposal.replaces !== undefined && !changesOnlyCues(proposal));

const waitingIn = ({ proposals, accepted }: SavedProposals): ReadonlyArray<Proposal> =>
  proposals.filter(({ number }) => !accepted.includes(number));

/** The first end of a range that the list does not have. "all" needs at least one proposal. */
const missingNumber = ({ proposals }: SavedProposals, ranges: ReadonlyArray<Range> | "all"): number | undefined =>
  (ranges === "all" ? [1] : ranges.flat()).find((number) => number < 1 || number > proposals.length);

const noSuchProposal = ({ proposals }: SavedProposals, number: number): Effect.Effect<NoSuchProposal> =>
  Effect.map(readCommandPrefix, (prefix) => {
    const hint = proposals.length === 0 ? `Run ${prefix} propose first.` : `Choose from 1 to ${proposals.length}.`;
    return { _tag: "NoSuchProposal", number, message: `There is no proposal ${number}. ${hint}` };
  });

const acceptedNumbers = (outcomes: ReadonlyArray<AcceptOutcome>): ReadonlyArray<number> =>
  outcomes.filter(({ _tag }) => _tag === "Accepted").map(({ number }) => number);

/** The change that marks the saved proposals as accepted and removes them from the inbox. */
const markAccepted = (list: SavedProposals, outcomes: ReadonlyArray<AcceptOutcome>) => {
  const numbers = acceptedNumbers(outcomes);
  return {
    list: numbers.length === 0 ? list : { ...list, accepted: [...list.accepted, ...numbers] },
    settled: list.proposals.filter(({ number }) => numbers.includes(number)).map(({ content }) => content),
  };
};

/** Accepts proposals one at a time, each with the warnings and evictions of `remember`. */
export const acceptEach = Effect.fn("accept")(function* (
  numbers: ReadonlyArray<number>,
  pool?: "team",
): Effect.fn.Return<ReadonlyArray<AcceptOutcome>, MemoryError, Proposing> {
  const proposals = yield* Proposals;
  yield* requireEnabled;
  return yield* proposals.modify((list) =>
    Effect.gen(function* () {
      const outcomes: Array<AcceptOutcome> = [];
      for (const number of numbers) {
        const proposal = list.proposals.find((one) => one.number === number);
        if (proposal === undefined) outcomes.push(yield* noSuchProposal(list, number));
        else if ([...list.accepted, ...acceptedNumbers(outcomes)].includes(number))
          outcomes.push({ _tag: "AlreadyAccepted", number, message: `Proposal ${number} was already saved.` });
        else outcomes.push({ evicted: [], ...(yield* saveDraft(proposal, pool)), _tag: "Accepted", number });
      }
      return { result: outcomes, ...markAccepted(list, outcomes) };
    }),
  );
});

/** Saves one proposal of the current list. */
export const accept = (number: number): Effect.Effect<AcceptOutcome, MemoryError, Proposing> =>
  Effect.map(acceptEach([number]), Arr.unsafeGet(0));

/** `acceptEach` for ranges, straight to the team's Markdown. */
export const acceptForTeam = Effect.fnUntraced(function* (ranges: ReadonlyArray<Range> | "all") {
  const proposals = yield* Proposals;
  yield* teamPool;
  const list = yield* proposals.list;
  const missing = missingNumber(list, ranges);
  if (missing !== undefined) return yield* acceptEach([missing], "team");
  const safe = waitingIn(list).filter((proposal) => !needsReview(proposal));
  const numbers =
    ranges === "all" ? safe.map(({ number }) => number) : ranges.flatMap(([from, to]) => Arr.range(from, to));
  if (numbers.length > 0) return yield* acceptEach(numbers, "team");
  return yield* usage(
    "--all passes over what carries a warning or replaces a text, and nothing else is waiting. Accept by number.",
  );
});

export interface AcceptedMany extends SavedInBulk {
  /** The numbers that "all" skips, because each needs review. */
  readonly passedOver: ReadonlyArray<number>;
}

/** Accepts proposals in bulk. */
export const acceptMany = Effect.fn("acceptMany")(function* (
  ranges: ReadonlyArray<Range> | "all",
): Effect.fn.Return<AcceptedMany, MemoryError, Proposing> {
  const proposals = yield* Proposals;
  const budget = (yield* requireEnabled).budget.value;
  const isChosen = (proposal: Proposal): boolean =>
    ranges === "all"
      ? !needsReview(proposal)
      : ranges.some(([from, to]) => from <= proposal.number && proposal.number <= to);
  return yield* proposals.modify((list) =>
    Effect.gen(function* (): Effect.fn.Return<ProposalsChange<AcceptedMany>, MemoryError, Writing> {
      const missing = missingNumber(list, ranges);
      if (missing !== undefined) {
        const outcomes = [yield* noSuchProposal(list, missing)];
        return { result: { outcomes, added: [], replaced: [], edited: [], left: [], passedOver: [], warnings: [] } };
      }
      const [rest, chosen] = Arr.partition(waitingIn(list), isChosen);
      const saved = yield* saveInBulk(chosen, budget);
      const passedOver = ranges === "all" ? rest.map(({ number }) => number) : [];
      return { result: { ...saved, passedOver }, ...markAccepted(list, saved.outcomes) };
    }),
  );
});
