import * as Arr from "effect/Array";
import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Struct from "effect/Struct";
import { type MemoryError, type ReadError, usage, type WriteError } from "../../schema/errors.js";
import { revised } from "../../schema/memory/changes.js";
import { cueNotes, cuesOf, withCues } from "../../schema/memory/cues.js";
import { isPinned, isPrivate } from "../../schema/memory/details.js";
import { changesOnlyCues } from "../../schema/memory/drafts.js";
import { shortIds } from "../../schema/memory/ids.js";
import { canWrite, editByHand } from "../../schema/memory/markdown.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import type { Memory } from "../../schema/memory.js";
import type { AcceptOutcome, AlreadySaved, Edited, NoSuchProposal, Saved } from "../../schema/outcomes.js";
import type { Draft, SavedProposals } from "../../schema/proposals.js";
import type { Proposing, Writing } from "../../services/capabilities.js";
import { readCommandPrefix } from "../../services/Input.js";
import type { MemoryStore } from "../../services/MemoryStore.js";
import type { Pools } from "../../services/Pools.js";
import { Proposals, type ProposalsChange } from "../../services/Proposals.js";
import { displayOptions, poolOf, projectMemories, teamPool, updatePool } from "../memories/pools.js";
import { refusingSecrets, replacedBy, replacementWarnings, save } from "../memories/remember.js";
import { requireEnabled } from "../memories/settings.js";

/** Parts the drafts that replace a team memory from the rest, which go to the project's pool. */
export const draftsByPool = Effect.fnUntraced(function* <D extends Draft>(
  drafts: ReadonlyArray<D>,
): Effect.fn.Return<Readonly<Record<"project" | "team", ReadonlyArray<D>>>, ReadError, Pools | MemoryStore> {
  const memories = drafts.some(({ replaces }) => replaces !== undefined) ? (yield* projectMemories).memories : [];
  const teamIds = new Set(memories.filter((memory) => poolKindOf(memory) === "team").map(({ id }) => id));
  const [project, team] = Arr.partition(drafts, ({ replaces }) => replaces !== undefined && teamIds.has(replaces));
  return { project, team };
});

/** Gives memories the cues of these drafts, in one write to each pool. A memory whose text has changed since is left alone. */
export const editCues = Effect.fnUntraced(function* (
  drafts: ReadonlyArray<Draft>,
): Effect.fn.Return<
  { readonly edited: ReadonlyArray<Memory>; readonly warnings: ReadonlyArray<string> },
  WriteError,
  Writing
> {
  const now = DateTime.formatIso(yield* DateTime.now);
  const grouped = yield* draftsByPool(drafts);
  const pools = yield* Effect.forEach(
    Struct.keys(grouped).filter((kind) => grouped[kind].length > 0),
    (kind) => Effect.map(poolOf(kind), (pool) => ({ pool, own: grouped[kind] })),
  );
  const results = yield* Effect.forEach(pools, ({ pool, own }) =>
    updatePool(pool, (live) => {
      const [skipped, edited] = Arr.partitionMap(own, (draft) => {
        const old = replacedBy(draft, live);
        return old ? Either.right(revised(old, withCues(old, cuesOf(draft)), now)) : Either.left(draft);
      });
      const [byHand, put] = Arr.partition(edited, canWrite);
      const warnings = [
        ...skipped.flatMap((draft) => replacementWarnings(draft, undefined, shortIds(live))),
        ...byHand.map((memory) => `${editByHand(memory).message} End it with: <!-- ${cueNotes(memory).join("; ")} -->`),
      ];
      return Effect.succeed({ outcome: { edited: put }, warnings, ...(put.length > 0 && { change: { put } }) });
    }),
  );
  return { edited: results.flatMap(({ edited }) => edited), warnings: results.flatMap(({ warnings }) => warnings) };
});

export const noSuchProposal = (
  { proposals: { length } }: SavedProposals,
  number: number,
  commandPrefix: string,
): NoSuchProposal => {
  const hint = length === 0 ? `Run ${commandPrefix} propose first.` : `Choose from 1 to ${length}.`;
  return { _tag: "NoSuchProposal", number, message: `There is no proposal ${number}. ${hint}` };
};

/** Saves a draft beside the memory that it replaces, or else in the project's pool. */
export const saveDraft = Effect.fnUntraced(function* (
  draft: Draft,
): Effect.fn.Return<Saved | AlreadySaved | Edited, MemoryError, Writing> {
  const { edited, warnings } = yield* editCues(changesOnlyCues(draft) ? [draft] : []);
  if (edited[0]) return { _tag: "Edited", memory: edited[0], warnings } as const;
  if (changesOnlyCues(draft)) return yield* usage(`${warnings.join(" ")} Ask for cues again.`);
  const { team } = yield* draftsByPool([draft]);
  const pool = yield* poolOf(team.length > 0 ? "team" : "project");
  return yield* save(pool, draft.content, { category: draft.category, ...cuesOf(draft) }, draft);
});

/** Saves a draft where the person chose. An own memory that goes to the team leaves their pool. The team's stays as it is. */
export const saveDraftIn = Effect.fnUntraced(function* (
  kind: "project" | "team",
  draft: Draft,
): Effect.fn.Return<Saved | AlreadySaved | Edited, MemoryError, Writing> {
  const pool = yield* kind === "team" ? teamPool : poolOf("project");
  const old = replacedBy(draft, (yield* projectMemories).memories);
  if (old && poolKindOf(old) === kind) return yield* saveDraft(draft);
  if (old && isPrivate(old))
    return yield* usage("That replaces a private memory, so it cannot go to the team. Accept it without --team.");
  const options = { category: draft.category, ...cuesOf({ ...old, ...draft }), pin: old && isPinned(old) };
  const saving = save(pool, draft.content, options, old ? {} : draft);
  const saved = yield* kind === "team" ? refusingSecrets(saving) : saving;
  if (old && kind === "team") {
    const remove = (live: ReadonlyArray<Memory>) =>
      Effect.succeed({ outcome: {}, change: { remove: Arr.fromNullable(replacedBy(draft, live)) } });
    yield* updatePool(yield* poolOf("project"), remove);
    const { shortId } = yield* displayOptions;
    return { ...saved, warnings: [...replacementWarnings(draft, old, shortId), ...saved.warnings] };
  }
  return saved;
});

const acceptOne = Effect.fnUntraced(function* (
  list: SavedProposals,
  number: number,
  isForTeam = false,
): Effect.fn.Return<AcceptOutcome, MemoryError, Writing> {
  const proposal = list.proposals.find((one) => one.number === number);
  if (proposal === undefined) return noSuchProposal(list, number, yield* readCommandPrefix);
  if (list.accepted.includes(number))
    return { _tag: "AlreadyAccepted", number, message: `Proposal ${number} was already saved.` };
  return {
    evicted: [],
    ...(yield* isForTeam ? saveDraftIn("team", proposal) : saveDraft(proposal)),
    _tag: "Accepted",
    number,
  };
});

/** The change that marks the saved proposals as accepted and removes them from the inbox. */
export const afterAccepting = <A>(
  list: SavedProposals,
  outcomes: ReadonlyArray<AcceptOutcome>,
  result: A,
): ProposalsChange<A> & { readonly list: SavedProposals } => {
  const numbers = outcomes.flatMap((outcome) => (outcome._tag === "Accepted" ? [outcome.number] : []));
  return {
    result,
    list: numbers.length === 0 ? list : { ...list, accepted: [...list.accepted, ...numbers] },
    settled: list.proposals.filter(({ number }) => numbers.includes(number)).map(({ content }) => content),
  };
};

/** Saves several proposals under one lock, so that `propose` cannot renumber the list in between. */
export const acceptEach = Effect.fn("acceptEach")(function* (
  numbers: ReadonlyArray<number>,
  isForTeam = false,
): Effect.fn.Return<ReadonlyArray<AcceptOutcome>, MemoryError, Proposing> {
  const proposals = yield* Proposals;
  yield* requireEnabled;
  return yield* proposals.modify((list) =>
    Effect.gen(function* () {
      const outcomes: Array<AcceptOutcome> = [];
      for (const number of numbers)
        outcomes.push(yield* acceptOne(afterAccepting(list, outcomes, undefined).list, number, isForTeam));
      return afterAccepting(list, outcomes, outcomes);
    }),
  );
});

/** Saves one proposal of the current list. */
export const accept = Effect.fn("accept")(function* (
  number: number,
): Effect.fn.Return<AcceptOutcome, MemoryError, Proposing> {
  const proposals = yield* Proposals;
  yield* requireEnabled;
  return yield* proposals.modify((list) =>
    Effect.map(acceptOne(list, number), (outcome) => afterAccepting(list, [outcome], outcome)),
  );
});
