import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import { type BadUsage, type MemoryError, SecretRefused, TooManyPins, usage } from "../../schema/errors.js";
import { inferCategory, parseCategory } from "../../schema/memory/categories.js";
import { hasTooManyPins, overflow } from "../../schema/memory/changes.js";
import { checkContent } from "../../schema/memory/content.js";
import { checkCues, cueFields, deadGlobWarning } from "../../schema/memory/cues.js";
import { isPinned, isPrivate } from "../../schema/memory/details.js";
import { checkNotIds, shortIds } from "../../schema/memory/ids.js";
import { findSame, findSimilar } from "../../schema/memory/similar.js";
import type { Cues, Memory } from "../../schema/memory.js";
import type { AlreadySaved, Saved } from "../../schema/outcomes.js";
import type { Draft } from "../../schema/proposals.js";
import type { Fields } from "../../schema/text/json.js";
import { Citations } from "../../services/Citations.js";
import type { Writing } from "../../services/capabilities.js";
import { readCommandPrefix } from "../../services/Input.js";
import type { Decided } from "../../services/MemoryStore.js";
import type { Pool } from "../../services/Pools.js";
import { asWritten, memoriesIn, ownPool, teamPool, updatePool } from "./pools.js";
import { requireEnabled } from "./settings.js";
import {
  budgetWarnings,
  evictionWarnings,
  otherPoolWarning,
  pinWarnings,
  replacementWarnings,
  similarWarning,
  unappliedWarnings,
} from "./warnings.js";

export interface RememberOptions extends Cues {
  /** Inferred from the text when left out. */
  readonly category?: string | undefined;
  readonly pin?: boolean | undefined;
  /** Keeps it out of `share` and `export`. */
  readonly private?: boolean | undefined;
  /** Saves to the person's own pool, which every project recalls. */
  readonly global?: boolean | undefined;
  /** Saves to the team's Markdown, which the person must follow. */
  readonly team?: boolean | undefined;
  readonly allowSecret?: boolean | undefined;
  readonly sourceSessionId?: string | undefined;
}

/** Checks cues that a person or an agent typed, whose globs may start with the whole path of the checkout. */
export const checkTypedCues = Effect.fnUntraced(function* (cues: Cues, allowSecret = false) {
  const { globFromRoot } = yield* Citations;
  return yield* checkCues(
    { ...cues, paths: cues.paths && (yield* Effect.forEach(cues.paths, globFromRoot)) },
    allowSecret,
  );
});

/** Checks the text, category and cues for a memory of `pool`. `git` in the result is the citation, under its stored key. */
export const checkInput = (pool: Pool, text: string | undefined, options: RememberOptions) =>
  Effect.gen(function* () {
    const allowSecret = options.allowSecret && pool.kind !== "team";
    const content = text === undefined ? undefined : yield* checkContent(text, allowSecret);
    const category = options.category === undefined ? undefined : yield* parseCategory(options.category);
    const budget = (yield* requireEnabled).budget.value;
    // A global memory belongs to no checkout, so it has no files.
    if (pool.kind === "global") {
      const cues = yield* checkCues(options, allowSecret);
      return { content, category, budget, cues, git: undefined, globWarnings: [] };
    }
    const citations = yield* Citations;
    const cues = yield* checkTypedCues(options, allowSecret);
    const git = content === undefined ? undefined : yield* citations.cite(content);
    const globWarnings = (yield* citations.deadGlobs(cues.paths ?? [])).map(deadGlobWarning);
    return { content, category, budget, cues, git, globWarnings };
  }).pipe(
    // The team's files never take a credential, so their refusal does not offer --allow-secret.
    Effect.catchTag("SecretRefused", (error) =>
      pool.kind === "team" ? new SecretRefused({ kind: error.kind, isForTeam: true }) : error,
    ),
  );

/** Names the memory that a proposal replaces, and its text as the person was shown it. */
type Replacement = Pick<Draft, "replaces" | "replacedText">;

/** Gives undefined if the memory has changed or gone since the person was shown it. */
export const findReplaced = (
  { replaces, replacedText }: Replacement,
  live: ReadonlyArray<Memory>,
): Memory | undefined => live.find(({ id, content }) => id === replaces && content === replacedText);

/** The fields that a replacement keeps from the old memory. */
export const pinAndPrivacyOf = (old: Memory | undefined): Fields => ({
  ...(old && isPinned(old) && { pinned: true }),
  ...(old && isPrivate(old) && { private: true }),
});

/** Adds one memory to a pool, unless its text is there already. A full pool evicts its oldest memory. */
export const saveIn = Effect.fn("remember")(function* (
  pool: Pool,
  text: string,
  options: RememberOptions,
  replacement: Replacement = {},
): Effect.fn.Return<Saved | AlreadySaved, MemoryError, Writing> {
  const { pin, sourceSessionId } = options;
  const { content = text, category, budget, cues, git, globWarnings } = yield* checkInput(pool, text, options);
  const inOtherPools = yield* memoriesIn(({ store }) => store !== pool.store);
  const commandPrefix = yield* readCommandPrefix;

  // The store calls this with the pool's current memories, and calls it again if it loses its lock before writing.
  const decide = (live: ReadonlyArray<Memory>): Decided<Saved | AlreadySaved, BadUsage | TooManyPins> =>
    Effect.gen(function* () {
      const known = [...live, ...inOtherPools];
      yield* checkNotIds(known, content);
      const shortId = shortIds(live);
      const old = findReplaced(replacement, live);
      const others = live.filter((memory) => memory !== old);

      const same = findSame(others, content);
      if (same !== undefined) {
        const warnings = unappliedWarnings(same, { ...options, ...cues }, commandPrefix, shortId);
        return { outcome: { _tag: "AlreadySaved", memory: same }, warnings };
      }

      const memory: Memory = {
        id: yield* pool.store.newId,
        content,
        category: category ?? inferCategory(content),
        timestamp: DateTime.formatIso(yield* DateTime.now),
        ...(sourceSessionId ? { sourceSessionId } : {}),
        ...(git && { git }),
        ...(pin && { pinned: true }),
        ...(options.private && { private: true }),
        ...cueFields(cues),
        ...pinAndPrivacyOf(old),
        ...(pool.kind === "team" && { team: true }),
      };
      if (hasTooManyPins(others, [memory])) return yield* new TooManyPins();

      // Only existing memories can be evicted, so the new one stays even if the clock was set back.
      const evicted = old || pool.kind === "team" ? [] : overflow(others, others.length, 1);
      const staying = others.filter((other) => !evicted.includes(other));
      return {
        outcome: { _tag: "Saved", memory, evicted },
        change: old ? { append: [memory], remove: [old] } : { append: [memory], remove: evicted, removedAs: "evicted" },
        warnings: [
          ...replacementWarnings(replacement.replaces, old, shortId),
          ...budgetWarnings(memory, budget),
          ...globWarnings,
          ...(pin ? pinWarnings([...others, memory], budget) : []),
          ...findSimilar(staying, memory).map((older) => similarWarning(older, commandPrefix, shortId)),
          ...findSimilar(inOtherPools, memory).map((other) => otherPoolWarning(other, shortIds(known))),
          ...evictionWarnings(evicted, commandPrefix, shortId),
        ],
      };
    });

  const outcome = yield* updatePool(pool, decide);
  const findWritten = yield* asWritten(pool);
  return outcome._tag === "Saved" ? { ...outcome, memory: findWritten(outcome.memory) } : outcome;
});

/** Saves a text to the project's pool, or to the pool that the options name. */
export const remember = (
  text: string,
  options: RememberOptions = {},
): Effect.Effect<Saved | AlreadySaved, MemoryError, Writing> =>
  Effect.gen(function* () {
    if (options.team && (options.global || options.private))
      return yield* usage(
        "A memory for the team cannot be global or private. Leave out --team, or else --global and --private.",
      );
    const pool = yield* options.team ? teamPool : ownPool(options.global);
    return yield* saveIn(pool, text, options);
  });
