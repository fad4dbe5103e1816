import * as Arr from "effect/Array";
import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { type BadUsage, type MemoryError, usage } from "../../schema/errors.js";
import { checkContent } from "../../schema/memory/content.js";
import { cuesOf } from "../../schema/memory/cues.js";
import { withCitation } from "../../schema/memory/details.js";
import { changesOnlyCues } from "../../schema/memory/drafts.js";
import { shortIds } from "../../schema/memory/ids.js";
import { limits, type Memory } from "../../schema/memory.js";
import type { Accepted, AcceptOutcome } from "../../schema/outcomes.js";
import { type Proposal, proposalLimits } from "../../schema/proposals.js";
import { comparable } from "../../schema/text/text.js";
import { Citations } from "../../services/Citations.js";
import type { Proposing, Writing } from "../../services/capabilities.js";
import { Input } from "../../services/Input.js";
import type { Pool } from "../../services/Pools.js";
import { Proposals, type ProposalsChange } from "../../services/Proposals.js";
import { poolOf, teamPool, updatePool } from "../memories/pools.js";
import { inherited, replacedBy } from "../memories/remember.js";
import { requireEnabled } from "../memories/settings.js";
import { budgetWarnings } from "../memories/warnings.js";
import { acceptEach, afterAccepting, draftsByPool, editCues, noSuchProposal } from "./accept.js";

export type Range = readonly [from: number, to: number];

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

export interface AcceptedMany {
  readonly outcomes: ReadonlyArray<AcceptOutcome>;
  readonly added: ReadonlyArray<Memory>;
  readonly replaced: ReadonlyArray<Memory>;
  /** The memories that were given new cues. */
  readonly edited: ReadonlyArray<Memory>;
  /** The numbers of the proposals that did not fit in the pool. */
  readonly left: ReadonlyArray<number>;
  /** The numbers that "all" skips, because each needs review. */
  readonly passedOver: ReadonlyArray<number>;
  readonly warnings: ReadonlyArray<string>;
}

const needsReview = (proposal: Proposal): boolean =>
  proposal.warnings.length > 0 || (proposal.replaces !== undefined && !changesOnlyCues(proposal));

const saveAll = Effect.fnUntraced(function* (pool: Pool, chosen: ReadonlyArray<Proposal>, budget: number) {
  const { citeEach } = yield* Citations;
  const room = limits.memories - proposalLimits.spareRoom - (yield* pool.store.read).memories.length;
  // When not all fit, the rules for particular paths are saved first.
  const proposals = chosen.length <= room ? chosen : Arr.partition(chosen, ({ paths }) => paths === undefined).flat();
  const contents = yield* Effect.forEach(proposals.slice(0, limits.memories), ({ content }) => checkContent(content));
  const citations = yield* citeEach(contents);
  return yield* updatePool(pool, (live) =>
    Effect.gen(function* () {
      const timestamp = DateTime.formatIso(yield* DateTime.now);
      const byText = new Map(live.map((memory) => [comparable(memory.content), memory]));
      const outcomes: Array<Accepted> = [];
      const added: Array<Memory> = [];
      const replaced: Array<Memory> = [];
      const left: Array<number> = [];
      for (const [at, proposal] of proposals.entries()) {
        const { number, category } = proposal;
        const content = contents[at] ?? "";
        const old = replacedBy(
          proposal,
          live.filter((memory) => !replaced.includes(memory)),
        );
        const same = byText.get(comparable(content));
        const isFull =
          pool.kind !== "team" &&
          live.length + added.length - replaced.length >= limits.memories - proposalLimits.spareRoom;
        if (same && same !== old) outcomes.push({ _tag: "Accepted", number, memory: same, evicted: [], warnings: [] });
        else if (content === "" || (isFull && !old)) left.push(number);
        else {
          const fields = {
            id: yield* pool.store.newId,
            content,
            category,
            timestamp,
            ...cuesOf(proposal),
            ...inherited(old),
          };
          const memory = withCitation(fields, citations[at]);
          byText.set(comparable(content), memory);
          added.push(memory);
          if (old) replaced.push(old);
          outcomes.push({ _tag: "Accepted", number, memory, evicted: [], warnings: [] });
        }
      }
      const tooLong = added.filter((memory) => budgetWarnings(memory, budget).length > 0).map(({ id }) => id);
      return {
        outcome: { outcomes, added, replaced, left: left.sort((a, b) => a - b) },
        ...(added.length > 0 ? { change: { append: added, remove: replaced } } : {}),
        warnings:
          tooLong.length === 0
            ? []
            : [
                `Too long for the token budget until you shorten them: ${tooLong.map(shortIds([...live, ...added])).join(" ")}`,
              ],
      };
    }),
  );
});

const saveChosen = Effect.fnUntraced(function* (chosen: ReadonlyArray<Proposal>, budget: number) {
  const [texts, cues] = Arr.partition(chosen, changesOnlyCues);
  const { project: own, team: forTeam } = yield* draftsByPool(texts);
  const saved = yield* saveAll(yield* poolOf("project"), own, budget);
  const shared =
    forTeam.length > 0
      ? yield* saveAll(yield* poolOf("team"), forTeam, budget)
      : { outcomes: [], added: [], replaced: [], left: [], warnings: [] };
  const { edited, warnings } = yield* editCues(cues);
  const withCues = cues.flatMap(({ number, replaces }) =>
    edited
      .filter(({ id }) => id === replaces)
      .map((memory): Accepted => ({ _tag: "Accepted", number, memory, evicted: [], warnings: [] })),
  );
  return {
    outcomes: [...saved.outcomes, ...shared.outcomes, ...withCues].sort((a, b) => a.number - b.number),
    added: [...saved.added, ...shared.added],
    replaced: [...saved.replaced, ...shared.replaced],
    left: [...saved.left, ...shared.left],
    edited,
    warnings: [...saved.warnings, ...shared.warnings, ...warnings],
  };
});

/** Saves many proposals in one write. It evicts nothing, and leaves room for what the person saves by hand. */
export const acceptMany = Effect.fn("acceptMany")(function* (
  ranges: ReadonlyArray<Range> | "all",
): Effect.fn.Return<AcceptedMany, MemoryError, Proposing> {
  const proposals = yield* Proposals;
  const budget = (yield* requireEnabled).budget.value;
  return yield* proposals.modify(
    (list): Effect.Effect<ProposalsChange<AcceptedMany>, MemoryError, Writing> =>
      Effect.gen(function* () {
        const { commandPrefix } = yield* Input;
        const bounds = ranges === "all" ? [1] : ranges.flat();
        const missing = bounds.find((number) => number < 1 || number > list.proposals.length);
        if (missing !== undefined) {
          const outcomes = [noSuchProposal(list, missing, commandPrefix)];
          return {
            result: { outcomes, added: [], replaced: [], edited: [], left: [], passedOver: [], warnings: [] },
          };
        }
        const accepted = new Set(list.accepted);
        const waiting = list.proposals.filter(({ number }) => !accepted.has(number));
        const chosen = waiting.filter((proposal) =>
          ranges === "all"
            ? !needsReview(proposal)
            : ranges.some(([from, to]) => from <= proposal.number && proposal.number <= to),
        );
        const saved = yield* saveChosen(chosen, budget);
        const passedOver = ranges === "all" ? waiting.filter(needsReview).map(({ number }) => number) : [];
        return afterAccepting(list, saved.outcomes, { ...saved, passedOver });
      }),
  );
});

/** Saves proposals straight to the team's Markdown, each as `remember --team` would. */
export const acceptForTeam = Effect.fnUntraced(function* (ranges: ReadonlyArray<Range> | "all") {
  const { list } = yield* Proposals;
  yield* teamPool;
  const { proposals, accepted } = yield* list;
  const missing = (ranges === "all" ? [1] : ranges.flat()).find((number) => number < 1 || number > proposals.length);
  if (missing !== undefined) return yield* acceptEach([missing], true);
  const numbers =
    ranges === "all"
      ? proposals
          .filter((proposal) => !needsReview(proposal) && !accepted.includes(proposal.number))
          .map(({ number }) => number)
      : ranges.flatMap(([from, to]) => Arr.range(from, to));
  return numbers.length > 0
    ? yield* acceptEach(numbers, true)
    : yield* usage(
        "--all passes over what carries a warning or replaces a text, and nothing else is waiting. Accept by number.",
      );
});
