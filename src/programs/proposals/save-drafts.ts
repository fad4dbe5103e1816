import * as Arr from "effect/Array";
import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Struct from "effect/Struct";
import { type MemoryError, usage, type WriteError } from "../../schema/errors.js";
import { revised } from "../../schema/memory/changes.js";
import { checkContent } from "../../schema/memory/content.js";
import { cueNotes, cuesOf, withCues } from "../../schema/memory/cues.js";
import { isPinned, isPrivate, withCitation } from "../../schema/memory/details.js";
import { changesOnlyCues } from "../../schema/memory/drafts.js";
import { shortIds } from "../../schema/memory/ids.js";
import { canWrite, editByHand } from "../../schema/memory/markdown.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { limits, type Memory } from "../../schema/memory.js";
import type { Accepted, AcceptOutcome, AlreadySaved, Edited, Saved } from "../../schema/outcomes.js";
import { type Draft, type Proposal, proposalLimits } from "../../schema/proposals.js";
import { comparable } from "../../schema/text/text.js";
import { Citations } from "../../services/Citations.js";
import type { Writing } from "../../services/capabilities.js";
import type { Pool } from "../../services/Pools.js";
import { Proposals } from "../../services/Proposals.js";
import { displayOptions, poolOf, projectMemories, teamPool, updatePool } from "../memories/pools.js";
import { findReplaced, pinAndPrivacyOf, saveIn } from "../memories/remember.js";
import { budgetWarnings, replacementWarnings } from "../memories/warnings.js";

/** Takes these suggestions out of the inbox. The person is not asked again about declined ones. */
export const settle = (
  texts: ReadonlyArray<string>,
  isDeclined = false,
): Effect.Effect<undefined, WriteError, Proposals> =>
  Effect.flatMap(Proposals, ({ modify }) =>
    modify(() => Effect.succeed({ result: undefined, settled: texts, isDeclined })),
  );

/** Splits drafts into those for the project's pool and those that replace a team memory. */
const draftsByPool = Effect.fnUntraced(function* <D extends Draft>(drafts: ReadonlyArray<D>) {
  const memories = drafts.some(({ replaces }) => replaces !== undefined) ? (yield* projectMemories).memories : [];
  const teamIds = new Set(memories.filter((memory) => poolKindOf(memory) === "team").map(({ id }) => id));
  const [project, team] = Arr.partition(drafts, ({ replaces }) => replaces !== undefined && teamIds.has(replaces));
  return { project, team };
});

const editCuesIn = (pool: Pool, drafts: ReadonlyArray<Draft>, now: string) =>
  updatePool(pool, (live) => {
    const [skipped, edited] = Arr.partitionMap(drafts, (draft) => {
      const old = findReplaced(draft, live);
      return old ? Either.right(revised(old, withCues(old, cuesOf(draft)), now)) : Either.left(draft);
    });
    const [byHand, put] = Arr.partition(edited, canWrite);
    const warnings = [
      ...skipped.flatMap(({ replaces }) => replacementWarnings(replaces, undefined, shortIds(live))),
      ...byHand.map((memory) => `${editByHand(memory).message} End it with: <!-- ${cueNotes(memory).join("; ")} -->`),
    ];
    return Effect.succeed({ outcome: { edited: put }, warnings, ...(put.length > 0 && { change: { put } }) });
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
  const byPool = yield* draftsByPool(drafts);
  const results = yield* Effect.forEach(
    Struct.keys(byPool).filter((kind) => byPool[kind].length > 0),
    (kind) => Effect.flatMap(poolOf(kind), (pool) => editCuesIn(pool, byPool[kind], now)),
  );
  return { edited: results.flatMap(({ edited }) => edited), warnings: results.flatMap(({ warnings }) => warnings) };
});

/** Saves a draft in the pool of the memory that it replaces, or else in the project's. */
const saveInUsualPool = Effect.fnUntraced(function* (draft: Draft) {
  if (changesOnlyCues(draft)) {
    const { edited, warnings } = yield* editCues([draft]);
    if (!edited[0]) return yield* usage(`${warnings.join(" ")} Ask for cues again.`);
    return { _tag: "Edited", memory: edited[0], warnings } as const;
  }
  const { team } = yield* draftsByPool([draft]);
  const pool = yield* poolOf(team.length > 0 ? "team" : "project");
  return yield* saveIn(pool, draft.content, { category: draft.category, ...cuesOf(draft) }, draft);
});

/**
 * Saves one draft as `remember` would. `kind` is the pool that the person chose, if any. A draft that goes to the team
 * removes the project memory that it replaces, but one that goes to the project leaves a team memory as it is.
 */
export const saveDraft = Effect.fnUntraced(function* (
  draft: Draft,
  kind?: "project" | "team",
): Effect.fn.Return<Saved | AlreadySaved | Edited, MemoryError, Writing> {
  if (kind === undefined) return yield* saveInUsualPool(draft);
  const pool = yield* kind === "team" ? teamPool : poolOf("project");
  const old = findReplaced(draft, (yield* projectMemories).memories);
  if (old && poolKindOf(old) === kind) return yield* saveInUsualPool(draft);
  if (old && isPrivate(old))
    return yield* usage("That replaces a private memory, so it cannot go to the team. Accept it without --team.");
  const options = { category: draft.category, ...cuesOf({ ...old, ...draft }), pin: old && isPinned(old) };
  const saved = yield* saveIn(pool, draft.content, options, old ? {} : draft);
  if (!old || kind === "project") return saved;

  yield* updatePool(yield* poolOf("project"), (live) =>
    Effect.succeed({ outcome: {}, change: { remove: Arr.fromNullable(findReplaced(draft, live)) } }),
  );
  const { shortId } = yield* displayOptions;
  return { ...saved, warnings: [...replacementWarnings(old.id, old, shortId), ...saved.warnings] };
});

/** Saving in bulk stops here, which leaves room for what the person saves by hand. */
const bulkLimit = limits.memories - proposalLimits.spareRoom;

const accepted = (number: number, memory: Memory): Accepted => ({
  _tag: "Accepted",
  number,
  memory,
  evicted: [],
  warnings: [],
});

const saveBulkIn = Effect.fnUntraced(function* (pool: Pool, chosen: ReadonlyArray<Proposal>, budget: number) {
  const { citeEach } = yield* Citations;
  const room = bulkLimit - (yield* pool.store.read).memories.length;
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
        const remaining = live.filter((memory) => !replaced.includes(memory));
        const old = findReplaced(proposal, remaining);
        const same = byText.get(comparable(content));
        const isFull = pool.kind !== "team" && remaining.length + added.length >= bulkLimit;
        if (same && same !== old) outcomes.push(accepted(number, same));
        else if (content === "" || (isFull && !old)) left.push(number);
        else {
          const id = yield* pool.store.newId;
          const fields = { id, content, category, timestamp, ...cuesOf(proposal), ...pinAndPrivacyOf(old) };
          const memory = withCitation(fields, citations[at]);
          byText.set(comparable(content), memory);
          added.push(memory);
          if (old) replaced.push(old);
          outcomes.push(accepted(number, memory));
        }
      }
      const shortId = shortIds([...live, ...added]);
      const tooLong = added.filter((memory) => budgetWarnings(memory, budget).length > 0).map(({ id }) => shortId(id));
      return {
        outcome: { outcomes, added, replaced, left: left.sort((a, b) => a - b) },
        ...(added.length > 0 && { change: { append: added, remove: replaced } }),
        warnings:
          tooLong.length > 0 ? [`Too long for the token budget until you shorten them: ${tooLong.join(" ")}`] : [],
      };
    }),
  );
});

export interface SavedInBulk {
  readonly outcomes: ReadonlyArray<AcceptOutcome>;
  readonly added: ReadonlyArray<Memory>;
  readonly replaced: ReadonlyArray<Memory>;
  /** The memories that were given new cues. */
  readonly edited: ReadonlyArray<Memory>;
  /** The numbers of the proposals that did not fit in the pool. */
  readonly left: ReadonlyArray<number>;
  readonly warnings: ReadonlyArray<string>;
}

/** Saves many proposals in few writes. Unlike `saveDraft`, it evicts nothing and does not look for similar memories. */
export const saveInBulk = Effect.fnUntraced(function* (
  proposals: ReadonlyArray<Proposal>,
  budget: number,
): Effect.fn.Return<SavedInBulk, MemoryError, Writing> {
  const [texts, cuesOnly] = Arr.partition(proposals, changesOnlyCues);
  const { project, team } = yield* draftsByPool(texts);
  const saved = [yield* saveBulkIn(yield* poolOf("project"), project, budget)];
  if (team.length > 0) saved.push(yield* saveBulkIn(yield* poolOf("team"), team, budget));
  const { edited, warnings } = yield* editCues(cuesOnly);
  const cueOutcomes = cuesOnly.flatMap(({ number, replaces }) =>
    edited.filter(({ id }) => id === replaces).map((memory) => accepted(number, memory)),
  );
  return {
    outcomes: [...saved.flatMap(({ outcomes }) => outcomes), ...cueOutcomes].sort((a, b) => a.number - b.number),
    added: saved.flatMap(({ added }) => added),
    replaced: saved.flatMap(({ replaced }) => replaced),
    left: saved.flatMap(({ left }) => left),
    edited,
    warnings: [...saved.flatMap(({ warnings }) => warnings), ...warnings],
  };
});
