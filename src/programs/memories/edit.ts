import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { BadUsage, type GitUnavailable, type MemoryError, TooManyPins, usage } from "../../schema/errors.js";
import { parseCategory } from "../../schema/memory/categories.js";
import { hasTooManyPins, withCitation, withoutConflict, withPin, withPrivacy } from "../../schema/memory/changes.js";
import { checkContent } from "../../schema/memory/content.js";
import { checkCues, deadGlobWarning, withCues } from "../../schema/memory/cues.js";
import { checkIds, checkNotIds, resolveId, shortIds } from "../../schema/memory/ids.js";
import { type Cues, isPinned, isPrivate, limits, type Memory, withoutNotes } from "../../schema/memory/memory.js";
import { findSame } from "../../schema/memory/similar.js";
import { revised } from "../../schema/memory/versions.js";
import type { Ambiguous, Duplicate, Edited, NotFound } from "../../schema/outcomes.js";
import { neverSynced } from "../../schema/sync.js";
import { Citations } from "../../services/Citations.js";
import type { Writing } from "../../services/capabilities.js";
import type { Decided } from "../../services/MemoryStore.js";
import { Notes } from "../../services/Notes.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { SyncState } from "../../services/SyncState.js";
import { requireEnabled } from "../recall/settings.js";
import { inPool, splitByPool } from "./pools.js";
import { knownMemories } from "./short-ids.js";
import { updateStore } from "./update.js";
import { budgetWarnings, pinWarnings, stillSharedWarning } from "./warnings.js";

/** A list of cues replaces the memory's own, and an empty one removes it. */
export interface EditOptions extends Cues {
  readonly text?: string | undefined;
  readonly category?: string | undefined;
  readonly pin?: boolean | undefined;
  /** Keeps it out of `sync` and `export`. */
  readonly private?: boolean | undefined;
  /** Moves it to the global pool. */
  readonly global?: boolean | undefined;
  readonly allowSecret?: boolean | undefined;
}

type EditOutcome = Edited | Duplicate | Ambiguous | NotFound;

const editHere = (id: string, options: EditOptions): Effect.Effect<EditOutcome, MemoryError, Writing> =>
  Effect.gen(function* () {
    const { text, pin, allowSecret } = options;

    if (
      (text ??
        options.category ??
        pin ??
        options.paths ??
        options.when ??
        options.private ??
        (options.global || undefined)) === undefined
    ) {
      return yield* new BadUsage({
        message: "Say what to change: new text, a category, --path, --when, --pin, --unpin, --private or --global.",
      });
    }
    const content = text === undefined ? undefined : yield* checkContent(text, allowSecret);
    const category = options.category === undefined ? undefined : yield* parseCategory(options.category);
    const budget = (yield* requireEnabled).budget.value;
    const cues = yield* checkCues(options, (yield* (yield* RepoIdentity).project).root, allowSecret);
    const citations = yield* Citations;
    const git = content === undefined ? undefined : yield* citations.cite(content);
    const deadGlobs = yield* citations.deadGlobs(cues.paths ?? []);
    const known = yield* knownMemories;
    const notes = yield* Notes;
    const { revisions } = options.private ? yield* (yield* SyncState).read : neverSynced;

    return yield* updateStore(
      (live): Decided<EditOutcome, BadUsage | TooManyPins | GitUnavailable> =>
        Effect.gen(function* () {
          const found = resolveId(live, id);
          if (Either.isLeft(found)) return { outcome: found.left };
          if (content !== undefined) yield* checkNotIds(known, content);
          const old = found.right;
          const others = live.filter((other) => other !== old);
          const same = content === undefined ? undefined : findSame(others, content);
          if (same !== undefined) {
            const message = `Memory ${shortIds(live)(same.id)} already says that. Delete one of the two instead.`;
            return { outcome: { _tag: "Duplicate", memory: same, message } };
          }
          const changed: Memory = {
            ...withPin(content === undefined ? old : withCitation({ ...old, content }, git), pin ?? isPinned(old)),
            category: category ?? old.category,
          };
          // New text answers the news that its line in the notes has changed.
          const isFreed = content !== undefined && (yield* notes.lost([old])).length > 0;
          const memory = revised(
            old,
            withPrivacy(withCues(isFreed ? withoutNotes(changed) : changed, cues), options.private ?? isPrivate(old)),
            DateTime.formatIso(yield* DateTime.now),
          );
          if (hasTooManyPins(live, [memory])) return yield* new TooManyPins();
          return {
            outcome: { _tag: "Edited", memory },
            change: { put: [memory] },
            warnings: [
              ...budgetWarnings(memory, budget),
              ...(Object.hasOwn(revisions, old.id) ? [stillSharedWarning] : []),
              ...deadGlobs.map(deadGlobWarning),
              ...(isPinned(memory) ? pinWarnings([...others, memory], budget) : []),
            ],
          };
        }),
    );
  });

/** Into the global pool first, so that a kill in between leaves it in both. To the team it is no deletion. */
const moveToGlobal = Effect.fnUntraced(function* (edited: Edited) {
  const memory = withCitation(withoutConflict(withoutNotes(edited.memory)), undefined);
  const arrival = yield* inPool(true)(
    updateStore((live): Decided<Edited | Duplicate, BadUsage | TooManyPins> => {
      const same = findSame(
        live.filter(({ id }) => id !== memory.id),
        memory.content,
      );
      const message = `The global pool already says that, as ${shortIds(live)(same?.id ?? "")}.`;
      if (same) return Effect.succeed({ outcome: { _tag: "Duplicate", memory: same, message } });
      if (live.length >= limits.memories) return usage("The global pool is full. Delete some of its memories first.");
      if (hasTooManyPins(live, [memory])) return new TooManyPins();
      return Effect.succeed({
        outcome: { _tag: "Edited", memory },
        change: { put: [memory] },
        warnings: edited.warnings,
      });
    }),
  );
  if (arrival._tag === "Edited") {
    yield* updateStore(() => Effect.succeed({ outcome: {}, change: { remove: [memory], removedAs: "evicted" } }));
  }
  return arrival;
});

/** The memory keeps its id, its place and its timestamp. The old version goes to the trash. */
export const editMemory = (id: string, options: EditOptions): Effect.Effect<EditOutcome, MemoryError, Writing> =>
  Effect.gen(function* () {
    const split = yield* splitByPool(yield* checkIds(id), ["live"]);
    if (Either.isLeft(split)) return split.left;
    const isGlobal = split.right.project.length === 0;
    const edited = yield* inPool(isGlobal)(editHere(id, options));
    return options.global && !isGlobal && edited._tag === "Edited" ? yield* moveToGlobal(edited) : edited;
  }).pipe(Effect.withSpan("editMemory"));
