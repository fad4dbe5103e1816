import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { BadUsage, type MemoryError } from "../../schema/errors.js";
import { inferCategory, knownCategory, parseCategory } from "../../schema/memory/categories.js";
import { checkContent } from "../../schema/memory/content.js";
import { checkCues, cueFields } from "../../schema/memory/cues.js";
import { resolveId } from "../../schema/memory/ids.js";
import type { Cues } from "../../schema/memory/memory.js";
import { draftOfSuggestion } from "../../schema/proposals/drafts.js";
import type { Suggestion } from "../../schema/proposals/proposals.js";
import type { Reading } from "../../services/capabilities.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import { Proposals } from "../../services/Proposals.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { requireEnabled } from "../recall/settings.js";

export interface SuggestOptions extends Cues {
  readonly category?: string | undefined;
  /** The id of a memory that this one corrects, or gives cues to. */
  readonly replaces?: string | undefined;
}

/** Adds a suggestion to the inbox for the person's next `propose`. It is the only write that an agent may make. */
export const suggest = (
  text: string,
  options: SuggestOptions = {},
): Effect.Effect<{ readonly _tag: "Suggested" | "AlreadySaved" }, MemoryError, Reading | Proposals> =>
  Effect.gen(function* () {
    const content = yield* checkContent(text);
    const category = options.category === undefined ? undefined : yield* parseCategory(options.category);
    yield* requireEnabled;
    const cues = yield* checkCues(options, (yield* (yield* RepoIdentity).project).root);
    const { memories } = yield* (yield* MemoryStore).read;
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
    if (draftOfSuggestion(suggestion, memories) === undefined) return { _tag: "AlreadySaved" } as const;
    yield* (yield* Proposals).suggest([suggestion]);
    return { _tag: "Suggested" } as const;
  }).pipe(Effect.withSpan("suggest"));
