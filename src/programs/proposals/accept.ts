import * as Effect from "effect/Effect";
import * as Tuple from "effect/Tuple";
import type { MemoryError } from "../../schema/errors.js";
import { cuesOf } from "../../schema/memory/cues.js";
import type { AcceptOutcome, NoSuchProposal } from "../../schema/outcomes.js";
import type { SavedProposals } from "../../schema/proposals/proposals.js";
import { CommandPrefix } from "../../services/CommandPrefix.js";
import type { Proposing } from "../../services/capabilities.js";
import { Inbox } from "../../services/Inbox.js";
import { ProposalList } from "../../services/ProposalList.js";
import { save } from "../memories/remember.js";
import { requireEnabled } from "../recall/settings.js";

export const noSuchProposal = (
  { proposals: { length } }: SavedProposals,
  number: number,
  commandPrefix: string,
): NoSuchProposal => {
  const wayOut = length === 0 ? `Run ${commandPrefix} propose first.` : `Choose from 1 to ${length}.`;
  return { _tag: "NoSuchProposal", number, message: `There is no proposal ${number}. ${wayOut}` };
};

const acceptFrom = (
  list: SavedProposals,
  number: number,
): Effect.Effect<readonly [AcceptOutcome, SavedProposals], MemoryError, Proposing> =>
  Effect.gen(function* () {
    const proposal = list.proposals.find((one) => one.number === number);
    if (proposal === undefined) return [noSuchProposal(list, number, yield* CommandPrefix), list];
    if (list.accepted.includes(number)) {
      return [{ _tag: "AlreadyAccepted", number, message: `Proposal ${number} was already saved.` }, list];
    }
    const saved = yield* save(proposal.content, { category: proposal.category, ...cuesOf(proposal) }, proposal);
    // A suggestion that stays behind is not proposed again, since it is now saved.
    yield* Effect.ignore((yield* Inbox).remove([proposal.content]));
    return [
      { evicted: [], ...saved, _tag: "Accepted", number },
      { ...list, accepted: [...list.accepted, number] },
    ];
  });

/** Saves proposals of one list, which no `propose` can replace meanwhile. The others keep their numbers. */
export const acceptEach = (
  numbers: ReadonlyArray<number>,
): Effect.Effect<ReadonlyArray<AcceptOutcome>, MemoryError, Proposing> =>
  Effect.gen(function* () {
    yield* requireEnabled;
    const context = yield* Effect.context<Proposing>();
    return yield* (yield* ProposalList).modify((list) =>
      Effect.mapAccum(numbers, list, (now, number) => Effect.map(acceptFrom(now, number), Tuple.swap)).pipe(
        Effect.map(Tuple.swap),
        Effect.provide(context),
      ),
    );
  }).pipe(Effect.withSpan("acceptEach"));

/** Saves a proposal of the standing list. */
export const accept = (number: number): Effect.Effect<AcceptOutcome, MemoryError, Proposing> =>
  Effect.gen(function* () {
    yield* requireEnabled;
    const context = yield* Effect.context<Proposing>();
    return yield* (yield* ProposalList).modify((list) => Effect.provide(acceptFrom(list, number), context));
  }).pipe(Effect.withSpan("accept"));
