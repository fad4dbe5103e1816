import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Predicate from "effect/Predicate";
import { type BadUsage, type GitUnavailable, type MemoryError, TooManyPins, usage } from "../../schema/errors.js";
import { hasTooManyPins, revised } from "../../schema/memory/changes.js";
import { withCues } from "../../schema/memory/cues.js";
import {
  detailsOf,
  isPinned,
  isPrivate,
  notesOf,
  withCitation,
  withoutNotes,
  withPin,
  withPrivacy,
} from "../../schema/memory/details.js";
import { checkIds, checkNotIds, resolveId, resolveIds, type ShortId, shortIds } from "../../schema/memory/ids.js";
import { findSame } from "../../schema/memory/similar.js";
import { deadPaths, keepWatching, staleNote } from "../../schema/memory/staleness.js";
import { type Cues, limits, type Memory } from "../../schema/memory.js";
import type { Ambiguous, Confirmed, Duplicate, Edited, NotFound } from "../../schema/outcomes.js";
import { Citations } from "../../services/Citations.js";
import type { Reading, Writing } from "../../services/capabilities.js";
import type { Decided } from "../../services/MemoryStore.js";
import type { Pool } from "../../services/Pools.js";
import { inEachPool, locate } from "./locate.js";
import { asWritten, knownMemories, poolOf, removeMoved, staleCopies, updatePool } from "./pools.js";
import { checkInput } from "./remember.js";
import { requireEnabled } from "./settings.js";
import { budgetWarnings, droppedCueWarnings, pinWarnings, stillInNotesWarning } from "./warnings.js";

/** A list of cues replaces the memory's own, and an empty one removes it. */
export interface EditOptions extends Cues {
  readonly text?: string | undefined;
  readonly category?: string | undefined;
  readonly pin?: boolean | undefined;
  /** Keeps it out of `share` and `export`. */
  readonly private?: boolean | undefined;
  /** Moves it to the global pool. */
  readonly global?: boolean | undefined;
  readonly allowSecret?: boolean | undefined;
}

type EditOutcome = Edited | Duplicate | Ambiguous | NotFound;

const nothingToChange =
  "Say what to change: new text, a category, --path, --when, --before, --pin, --unpin, --private or --global.";

/** Validates the options, and returns a function that applies them to a memory bound for `pool`. */
const makeEditor = Effect.fnUntraced(function* (pool: Pool, options: EditOptions) {
  const { text, pin, paths, when, before } = options;
  const changes = [text, options.category, pin, paths, when, before, options.private];
  if (!options.global && changes.every(Predicate.isNullable)) return yield* usage(nothingToChange);
  const { content, category, budget, cues, git, globWarnings } = yield* checkInput(pool, text, options);
  const known = yield* knownMemories;

  return Effect.fnUntraced(function* (old: Memory, others: ReadonlyArray<Memory>) {
    let memory: Memory = { ...withPin(old, pin ?? isPinned(old)), category: category ?? old.category };
    if (content !== undefined) {
      yield* checkNotIds(known, content);
      memory = withCitation({ ...memory, content }, git);
      // Editing the text clears the stale-notes flag.
      if ((yield* staleCopies([old])).length > 0) memory = withoutNotes(memory);
    }
    memory = withPrivacy(withCues(memory, cues), options.private ?? isPrivate(old));
    memory = revised(old, memory, DateTime.formatIso(yield* DateTime.now));
    const pins = isPinned(memory) ? pinWarnings([...others, memory], budget) : [];
    const notesFile = memory.content === old.content ? undefined : notesOf(memory)?.file;
    return {
      memory,
      warnings: [
        ...(notesFile ? [stillInNotesWarning(notesFile)] : []),
        ...droppedCueWarnings(old, memory),
        ...budgetWarnings(memory, budget),
        ...globWarnings,
        ...pins,
      ],
    };
  });
});

const editInPlace = Effect.fnUntraced(function* (pool: Pool, id: string, options: EditOptions) {
  const edit = yield* makeEditor(pool, options);

  const outcome = yield* updatePool(
    pool,
    (live): Decided<EditOutcome, BadUsage | TooManyPins | GitUnavailable, Reading> =>
      Effect.gen(function* () {
        const found = resolveId(live, id);
        if (Either.isLeft(found)) return { outcome: found.left };
        const others = live.filter((other) => other !== found.right);
        const { memory, warnings } = yield* edit(found.right, others);
        const same = options.text === undefined ? undefined : findSame(others, memory.content);
        if (same !== undefined) {
          const message = `Memory ${shortIds(live)(same.id)} already says that. Delete one of the two instead.`;
          return { outcome: { _tag: "Duplicate", memory: same, message } };
        }
        if (hasTooManyPins(live, [memory])) return yield* new TooManyPins();
        return { outcome: { _tag: "Edited", memory }, change: { put: [memory] }, warnings };
      }),
  );
  const written = yield* asWritten(pool);
  return outcome._tag === "Edited" ? { ...outcome, memory: written(outcome.memory) } : outcome;
});

const editAndMoveToGlobal = Effect.fnUntraced(function* (from: Pool, id: string, options: EditOptions) {
  const to = yield* poolOf("global");
  const edit = yield* makeEditor(to, options);
  const found = resolveId((yield* from.store.read).memories, id);
  if (Either.isLeft(found)) return found.left;
  const edited = yield* edit(found.right, (yield* to.store.read).memories);
  // Citations only make sense in this repository. The link to notes stays, so that they are not repeated here.
  const memory = withCitation(edited.memory, undefined);

  const outcome = yield* updatePool(to, (live): Decided<Edited | Duplicate, BadUsage | TooManyPins> => {
    const others = live.filter(({ id }) => id !== memory.id);
    const same = findSame(others, memory.content);
    if (same) {
      const message = `The global pool already says that, as ${shortIds(live)(same.id)}.`;
      return Effect.succeed({ outcome: { _tag: "Duplicate", memory: same, message } });
    }
    if (others.length >= limits.memories) return usage("The global pool is full. Delete some of its memories first.");
    if (hasTooManyPins(live, [memory])) return new TooManyPins();
    return Effect.succeed({ outcome: { _tag: "Edited", memory }, change: { put: [memory] } });
  });
  if (outcome._tag === "Duplicate") return outcome;
  const removalWarnings = yield* removeMoved(from, [found.right], "evicted");
  return { ...outcome, warnings: [...outcome.warnings, ...removalWarnings, ...edited.warnings] };
});

/** The memory keeps its place, and in a store its id and timestamp too. The old version goes to the trash. */
export const editMemory = Effect.fn("editMemory")(function* (
  id: string,
  options: EditOptions,
): Effect.fn.Return<EditOutcome, MemoryError, Writing> {
  const located = yield* locate(yield* checkIds(id), "live");
  if (Either.isLeft(located)) return located.left;
  const pool = located.right[0]?.pool ?? (yield* poolOf("project"));
  if (pool.kind === "team" && (options.global || options.private))
    return yield* usage(
      "That memory is the team's, so it cannot be made global or private. Save a copy with remember, and delete it if the team should lose it.",
    );
  const isMove = pool.kind === "project" && options.global;
  return yield* isMove ? editAndMoveToGlobal(pool, id, options) : editInPlace(pool, id, options);
});

type ConfirmOutcome = Confirmed | Ambiguous | NotFound;

/** Cites the files again. A missing file that the text still names stays watched, so confirming cannot hide it. */
const citeAgain = Effect.fnUntraced(function* (pool: Pool, memory: Memory, shortId: ShortId) {
  if (pool.kind === "global") return { memory: withCitation(memory, undefined), warnings: [] };
  const citations = yield* Citations;
  const old = detailsOf(memory).git;
  const staleness = yield* citations.staleness(memory);
  const watched = [...Object.keys(old?.files ?? {}), ...(staleness?.moved ?? []).map(({ to }) => to)];
  const fresh = yield* citations.cite(memory.content, watched);
  const dead = staleness ? deadPaths(staleness, fresh) : [];
  if (!old || !staleness || dead.length === 0) return { memory: withCitation(memory, fresh), warnings: [] };
  const note = staleNote({ ...staleness, changed: [] });
  return {
    memory: withCitation(memory, keepWatching(old, dead, fresh)),
    warnings: [`${shortId(memory.id)} names a file that is not there, so it stays flagged until you edit it. ${note}`],
  };
});

const confirmIn = Effect.fnUntraced(function* (
  pool: Pool,
  prefixes: ReadonlyArray<string>,
): Effect.fn.Return<ConfirmOutcome, MemoryError, Writing> {
  yield* requireEnabled;
  const outcome = yield* updatePool(
    pool,
    (live): Decided<ConfirmOutcome, GitUnavailable, Reading> =>
      Effect.gen(function* () {
        const found = resolveIds(live, prefixes);
        if (Either.isLeft(found)) return { outcome: found.left };
        const now = DateTime.formatIso(yield* DateTime.now);
        const stale = new Set(yield* staleCopies(found.right));
        const cited = yield* Effect.forEach(found.right, (memory) =>
          citeAgain(pool, revised(memory, stale.has(memory) ? withoutNotes(memory) : memory, now), shortIds(live)),
        );
        const memories = cited.map(({ memory }) => memory);
        const warnings = cited.flatMap(({ warnings }) => warnings);
        return { outcome: { _tag: "Confirmed", memories }, change: { put: memories }, warnings };
      }),
  );
  return outcome._tag === "Confirmed"
    ? { ...outcome, memories: outcome.memories.map(yield* asWritten(pool)) }
    : outcome;
});

/** Says that these memories still hold: their files are recorded again as they are now. */
export const confirmMemory = (
  ids: string | ReadonlyArray<string>,
): Effect.Effect<ConfirmOutcome, MemoryError, Writing> =>
  Effect.withSpan(inEachPool(ids, "live", confirmIn), "confirmMemory");
