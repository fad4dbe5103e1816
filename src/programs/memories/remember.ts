import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import {
  type BadUsage,
  type GitUnavailable,
  type MemoryError,
  SecretRefused,
  TooManyPins,
  usage,
} from "../../schema/errors.js";
import { inferCategory, parseCategory } from "../../schema/memory/categories.js";
import { hasTooManyPins, overflow } from "../../schema/memory/changes.js";
import { checkContent } from "../../schema/memory/content.js";
import { checkCues, cueFields, deadGlobWarning } from "../../schema/memory/cues.js";
import { isPinned, isPrivate } from "../../schema/memory/details.js";
import { checkNotIds, type ShortId, shortIds } from "../../schema/memory/ids.js";
import { findSame, findSimilar } from "../../schema/memory/similar.js";
import type { Citation, Cues, Memory } from "../../schema/memory.js";
import type { AlreadySaved, Saved } from "../../schema/outcomes.js";
import type { Draft } from "../../schema/proposals.js";
import type { Fields } from "../../schema/text/json.js";
import { Citations } from "../../services/Citations.js";
import type { Writing } from "../../services/capabilities.js";
import { Input } from "../../services/Input.js";
import type { Decided } from "../../services/MemoryStore.js";
import { type Pool, readPools } from "../../services/Pools.js";
import type { RepoIdentity } from "../../services/RepoIdentity.js";
import { asWritten, ownPool, teamPool, updatePool, visiblePools } from "./pools.js";
import { requireEnabled } from "./settings.js";
import {
  budgetWarnings,
  evictionWarnings,
  otherPoolWarning,
  pinWarnings,
  similarWarning,
  unappliedWarnings,
} from "./warnings.js";

/** What a proposal brings to a memory besides its text and cues. */
export type Origin = Pick<Draft, "replaces" | "replacedText">;

/** The memory to replace, provided that its text is still what the person was shown. */
export const replacedBy = ({ replaces, replacedText }: Origin, live: ReadonlyArray<Memory>): Memory | undefined =>
  live.find(({ id, content }) => id === replaces && content === replacedText);

/** A replacement keeps the old memory's pin and privacy. */
export const inherited = (old: Memory | undefined): Fields => ({
  ...(old && isPinned(old) && { pinned: true }),
  ...(old && isPrivate(old) && { private: true }),
});

export const replacementWarnings = (
  { replaces }: Origin,
  old: Memory | undefined,
  shortId: ShortId,
): ReadonlyArray<string> =>
  replaces === undefined
    ? []
    : [
        `${shortId(replaces)} ${old ? "was replaced, and is in the trash" : "has changed or gone since, so it was not replaced"}.`,
      ];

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

interface CuesAndCitation {
  readonly cues: Cues;
  /** The files that the text names. */
  readonly git: Citation | undefined;
  readonly warnings: ReadonlyArray<string>;
}

/** Checks cues that a person or an agent typed, whose globs may start with the whole path of the checkout. */
export const checkTypedCues = Effect.fnUntraced(function* (cues: Cues, allowSecret = false) {
  const { globFromRoot } = yield* Citations;
  return yield* checkCues(
    { ...cues, paths: cues.paths && (yield* Effect.forEach(cues.paths, globFromRoot)) },
    allowSecret,
  );
});

/** Checks a memory's cues and finds the files that its text names. A global memory has no files of its own. */
export const checkCuesAndCite = Effect.fnUntraced(function* (
  pool: Pool,
  content: string | undefined,
  options: Cues & { readonly allowSecret?: boolean | undefined },
): Effect.fn.Return<CuesAndCitation, GitUnavailable | BadUsage | SecretRefused, RepoIdentity | Citations> {
  if (pool.kind === "global") {
    return { cues: yield* checkCues(options, options.allowSecret), git: undefined, warnings: [] };
  }
  const citations = yield* Citations;
  const cues = yield* checkTypedCues(options, options.allowSecret);
  const git = content === undefined ? undefined : yield* citations.cite(content);
  return { cues, git, warnings: (yield* citations.deadGlobs(cues.paths ?? [])).map(deadGlobWarning) };
});

/** `remember`, for text that may come from a proposal. */
export const save = Effect.fn("remember")(function* (
  pool: Pool,
  text: string,
  options: RememberOptions,
  origin: Origin = {},
): Effect.fn.Return<Saved | AlreadySaved, MemoryError, Writing> {
  const { pin, allowSecret, sourceSessionId } = options;
  const content = yield* checkContent(text, allowSecret);
  const category = options.category === undefined ? inferCategory(content) : yield* parseCategory(options.category);
  const budget = (yield* requireEnabled).budget.value;

  const { commandPrefix } = yield* Input;
  const { cues, git, warnings: globWarnings } = yield* checkCuesAndCite(pool, content, options);

  const otherPools = (yield* Effect.orElseSucceed(visiblePools, () => [])).filter(({ store }) => store !== pool.store);
  const elsewhere = yield* Effect.match(readPools(otherPools), {
    onFailure: () => [],
    onSuccess: ({ memories }) => memories,
  });

  const outcome = yield* updatePool(
    pool,
    (live): Decided<Saved | AlreadySaved, BadUsage | TooManyPins> =>
      Effect.gen(function* () {
        yield* checkNotIds([...live, ...elsewhere], content);
        const shortId = shortIds(live);
        const old = replacedBy(origin, live);
        const memories = live.filter((memory) => memory !== old);
        const same = findSame(memories, content);
        if (same !== undefined) {
          const warnings = unappliedWarnings(
            same,
            { ...cues, pin, private: options.private },
            `${commandPrefix} edit`,
            shortId,
          );
          return { outcome: { _tag: "AlreadySaved", memory: same }, warnings };
        }

        const memory: Memory = {
          id: yield* pool.store.newId,
          content,
          category,
          timestamp: DateTime.formatIso(yield* DateTime.now),
          ...(sourceSessionId ? { sourceSessionId } : {}),
          ...(git ? { git } : {}),
          ...(pin ? { pinned: true } : {}),
          ...(options.private ? { private: true } : {}),
          ...cueFields(cues),
          ...inherited(old),
          ...(pool.kind === "team" && { team: true }),
        };
        if (hasTooManyPins(memories, [memory])) return yield* new TooManyPins();
        // Only existing memories can be evicted, so the new one stays even if the clock was set back.
        const evicted = old || pool.kind === "team" ? [] : overflow(memories, memories.length, 1);
        const staying = memories.filter((other) => !evicted.includes(other));
        return {
          outcome: { _tag: "Saved", memory, evicted },
          change: old
            ? { append: [memory], remove: [old] }
            : { append: [memory], remove: evicted, removedAs: "evicted" },
          warnings: [
            ...replacementWarnings(origin, old, shortId),
            ...budgetWarnings(memory, budget),
            ...globWarnings,
            ...(pin ? pinWarnings([...memories, memory], budget) : []),
            ...findSimilar(staying, memory).map((older) => similarWarning(older, commandPrefix, shortId)),
            ...findSimilar(elsewhere, memory).map((other) =>
              otherPoolWarning(other, shortIds([...live, ...elsewhere])),
            ),
            ...evictionWarnings(evicted, commandPrefix, shortId),
          ],
        };
      }),
  );
  const written = yield* asWritten(pool);
  return outcome._tag === "Saved" ? { ...outcome, memory: written(outcome.memory) } : outcome;
});

/** Nothing that looks like a credential goes into the team's files, so the usual way out is not offered. */
export const refusingSecrets = <A, R>(program: Effect.Effect<A, MemoryError, R>): Effect.Effect<A, MemoryError, R> =>
  Effect.catchTag(program, "SecretRefused", ({ kind }) => new SecretRefused({ kind, isForTeam: true }));

export const remember = (
  text: string,
  options: RememberOptions = {},
): Effect.Effect<Saved | AlreadySaved, MemoryError, Writing> => {
  if (!options.team) return Effect.flatMap(ownPool(options.global), (pool) => save(pool, text, options));
  if (options.global || options.private)
    return usage(
      "A memory for the team cannot be global or private. Leave out --team, or else --global and --private.",
    );
  return refusingSecrets(Effect.flatMap(teamPool, (pool) => save(pool, text, { ...options, allowSecret: false })));
};
