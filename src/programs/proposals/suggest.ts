import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { BadUsage, type MemoryError, usage } from "../../schema/errors.js";
import { inferCategory, knownCategory, parseCategory } from "../../schema/memory/categories.js";
import { checkContent } from "../../schema/memory/content.js";
import { cueFields } from "../../schema/memory/cues.js";
import { checkIds, resolveId } from "../../schema/memory/ids.js";
import type { Cues } from "../../schema/memory/memory.js";
import { changesOnlyCues, draftOfSuggestion } from "../../schema/proposals/drafts.js";
import { proposalLimits, type Suggestion } from "../../schema/proposals/proposals.js";
import { preview } from "../../schema/text/secrets.js";
import type { Reading } from "../../services/capabilities.js";
import { Proposals } from "../../services/Proposals.js";
import { projectMemories } from "../memories/pools.js";
import { checkTypedCues } from "../memories/remember.js";
import { requireEnabled } from "../recall/settings.js";

export interface SuggestOptions extends Cues {
  readonly category?: string | undefined;
  /** The id of a memory that this one corrects, or gives cues to. */
  readonly replaces?: string | undefined;
}

/** Checks a suggestion as `remember` would. Gives undefined if it changes nothing. */
export const checkSuggestion = Effect.fnUntraced(function* (text: string, options: SuggestOptions) {
  const content = yield* checkContent(text);
  const category = options.category === undefined ? undefined : yield* parseCategory(options.category);
  yield* requireEnabled;
  const cues = yield* checkTypedCues(options);
  const { memories } = yield* projectMemories;
  const old =
    options.replaces === undefined
      ? undefined
      : yield* Either.mapLeft(
          resolveId(memories, options.replaces),
          () => new BadUsage({ message: "replaces takes the id of one project memory, as list_memories shows it." }),
        );
  const suggestion: Suggestion = {
    content,
    category: category ?? knownCategory(old?.category ?? "") ?? inferCategory(content),
    ...cueFields(cues),
    ...(old ? { replaces: old.id } : {}),
  };
  const draft = draftOfSuggestion(suggestion, memories);
  return draft && { draft, old, suggestion: changesOnlyCues(draft) ? { ...suggestion, isCuesOnly: true } : suggestion };
});

/** Adds a suggestion to the inbox for the person's next `propose`. It is the only write that an agent may make. */
export const suggest = Effect.fn("suggest", { captureStackTrace: false })(function* (
  text: string,
  options: SuggestOptions = {},
): Effect.fn.Return<{ readonly _tag: "Suggested" | "AlreadySaved" }, MemoryError, Reading | Proposals> {
  const proposals = yield* Proposals;
  const checked = yield* checkSuggestion(text, options);
  if (checked) yield* proposals.suggest([checked.suggestion]);
  return { _tag: checked ? "Suggested" : "AlreadySaved" };
});

export interface SuggestedCues {
  readonly count: number;
  /** A sentence for each entry that was not taken. */
  readonly problems: ReadonlyArray<string>;
}

/** Suggests cues for many saved memories at once. One bad entry does not lose the others. */
export const suggestCues = (
  entries: ReadonlyArray<Cues & { readonly id: string }>,
): Effect.Effect<SuggestedCues, MemoryError, Reading | Proposals> =>
  Effect.gen(function* () {
    if (entries.length > proposalLimits.cueSuggestions)
      return yield* usage(`Give cues for at most ${proposalLimits.cueSuggestions} memories at once.`);
    yield* requireEnabled;

    const { memories } = yield* projectMemories;
    const [problems, suggestions] = yield* Effect.partition(entries, ({ id, ...given }, at) =>
      Effect.gen(function* () {
        if (entries.findIndex((other) => other.id === id) < at) return yield* usage("Give each memory once.");
        yield* checkIds(id);
        const old = yield* resolveId(memories, id);
        const cues = cueFields(yield* checkTypedCues(given));
        const suggestion: Suggestion = {
          content: old.content,
          category: old.category,
          ...cues,
          replaces: old.id,
          isCuesOnly: true,
        };
        return draftOfSuggestion(suggestion, [old]) ? suggestion : yield* usage("That changes none of its cues.");
      }).pipe(Effect.mapError(({ message }) => `${preview(id)}: ${message}`)),
    );
    if (suggestions.length > 0) yield* (yield* Proposals).suggest(suggestions);
    return { count: suggestions.length, problems };
  }).pipe(Effect.withSpan("suggestCues"));
