import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { parseCategory } from "../rules/store/categories.js";
import { hasTooManyPins, withCitation, withPin } from "../rules/store/changes.js";
import { checkContent } from "../rules/store/content.js";
import { checkCues, deadGlobWarning, withCues } from "../rules/store/cues.js";
import { checkIds, checkNotIds, resolveId, shortIds } from "../rules/store/ids.js";
import { findSame } from "../rules/store/similar.js";
import { revised } from "../rules/store/versions.js";
import { budgetWarnings, pinWarnings } from "../rules/store/warnings.js";
import { BadUsage, type GitUnavailable, type MemoryError, TooManyPins } from "../schema/errors.js";
import type { Cues } from "../schema/memory.js";
import { isPinned, type Memory, withoutNotes } from "../schema/memory.js";
import type { Ambiguous, Duplicate, Edited, NotFound } from "../schema/outcomes.js";
import { Citations } from "../services/Citations.js";
import type { Writing } from "../services/capabilities.js";
import type { Decided } from "../services/MemoryStore.js";
import { Notes } from "../services/Notes.js";
import { RepoIdentity } from "../services/RepoIdentity.js";
import { requireEnabled } from "./settings.js";
import { knownMemories } from "./short-ids.js";
import { updateStore } from "./update.js";

/** A list of cues replaces the memory's own, and an empty one removes it. */
export interface EditOptions extends Cues {
  readonly text?: string | undefined;
  readonly category?: string | undefined;
  readonly pin?: boolean | undefined;
  readonly allowSecret?: boolean | undefined;
}

type EditOutcome = Edited | Duplicate | Ambiguous | NotFound;

/** The memory keeps its id, its place and its timestamp. The old version goes to the trash. */
export const editMemory = (id: string, options: EditOptions): Effect.Effect<EditOutcome, MemoryError, Writing> =>
  Effect.gen(function* () {
    const { text, pin, allowSecret } = options;
    yield* checkIds(id);
    if ((text ?? options.category ?? pin ?? options.paths ?? options.when) === undefined) {
      return yield* new BadUsage({
        message: "Say what to change: new text, a category, --path, --when, --pin or --unpin.",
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
            withCues(isFreed ? withoutNotes(changed) : changed, cues),
            DateTime.formatIso(yield* DateTime.now),
          );
          if (hasTooManyPins(live, [memory])) return yield* new TooManyPins();
          return {
            outcome: { _tag: "Edited", memory },
            change: { put: [memory] },
            warnings: [
              ...budgetWarnings(memory, budget),
              ...deadGlobs.map(deadGlobWarning),
              ...(isPinned(memory) ? pinWarnings([...others, memory], budget) : []),
            ],
          };
        }),
    );
  }).pipe(Effect.withSpan("editMemory"));
