import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { BadUsage, type MemoryError, usage } from "../../schema/errors.js";
import { inferCategory, knownCategory, parseCategory } from "../../schema/memory/categories.js";
import { checkContent } from "../../schema/memory/content.js";
import { cueFields, cueNotes } from "../../schema/memory/cues.js";
import { isPrivate } from "../../schema/memory/details.js";
import { changesOnlyCues, draftOfSuggestion } from "../../schema/memory/drafts.js";
import { checkIds, resolveId } from "../../schema/memory/ids.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { findSame } from "../../schema/memory/similar.js";
import type { Cues, Memory } from "../../schema/memory.js";
import { type Draft, proposalLimits, type Suggestion } from "../../schema/proposals.js";
import { preview } from "../../schema/text/secrets.js";
import { oneLine, printable } from "../../schema/text/text.js";
import type { Reading } from "../../services/capabilities.js";
import { Pools } from "../../services/Pools.js";
import { Proposals } from "../../services/Proposals.js";
import { projectMemories } from "../memories/pools.js";
import { checkTypedCues } from "../memories/remember.js";
import { requireEnabled } from "../memories/settings.js";
import { bansOf } from "../recall/command-cues.js";
import { choicesFor } from "../recall/recall.js";
import { saveDraft, settle } from "./save-drafts.js";

export interface SuggestOptions extends Cues {
  readonly category?: string | undefined;
  /** The id of a memory that this one corrects, or gives cues to. */
  readonly replaces?: string | undefined;
}

/** Checks a suggestion as `remember` would. Gives undefined if it changes nothing. */
const checkSuggestion = Effect.fnUntraced(function* (text: string, options: SuggestOptions) {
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
export const suggest = Effect.fn("suggest")(function* (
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
export const suggestCues = Effect.fn("suggestCues")(function* (
  entries: ReadonlyArray<Cues & { readonly id: string }>,
): Effect.fn.Return<SuggestedCues, MemoryError, Reading | Proposals> {
  const proposals = yield* Proposals;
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
  if (suggestions.length > 0) yield* proposals.suggest(suggestions);
  return { count: suggestions.length, problems };
});

// Asks the person about an agent's suggestion, and acts on their answer.

export type Answer = "no" | "me" | "team";

export interface SaveQuestion {
  readonly _tag: "Question";
  /** What an answer saves. */
  readonly draft: Draft;
  /** What the person is shown. */
  readonly message: string;
  /** "no" comes first, since a form may choose the first on a bare Enter. */
  readonly choices: ReadonlyArray<Answer>;
}

/** Why the person is not asked. The suggestion waits in the inbox, unless it is saved or was declined. */
export interface NotAsked {
  readonly _tag: "AlreadySaved" | "Declined" | "Suggested" | "AskedEnough" | "TooLong";
}

const messageOf = (draft: Draft, old: Memory | undefined): string => {
  const isTeams = old !== undefined && poolKindOf(old) === "team";
  const cues = cueNotes({ ...old, ...draft });
  const bans = bansOf({ id: "", category: "", timestamp: "", content: draft.content });
  return [
    `Remember this? ${draft.content}`,
    ...(cues.length > 0 ? [`Cues: ${cues.join("; ")}`] : []),
    ...(bans.length > 0 ? [`It holds: ${bans.join(", ")}`] : []),
    ...(old ? [`It replaces${isTeams ? ", if you answer team" : ""}: ${oneLine(old.content)}`] : []),
  ]
    .map(printable)
    .join("\n");
};

/** Takes a suggestion, and gives the question to ask. It goes to the inbox first, so that it stays there if no answer comes. */
export const questionFor = Effect.fnUntraced(function* (
  text: string,
  options: SuggestOptions,
  /** Lays the message out for the form, or gives undefined if it is too long. Without this there is no form. */
  layOut?: (message: string) => string | undefined,
): Effect.fn.Return<SaveQuestion | NotAsked, MemoryError, Reading | Proposals> {
  const proposals = yield* Proposals;
  const { team } = yield* Pools;
  const checked = yield* checkSuggestion(text, options);
  if (checked === undefined) return { _tag: "AlreadySaved" };
  const { draft, old, suggestion } = checked;
  const { memories } = yield* choicesFor({});
  const isSaved = findSame(memories, draft.content) !== undefined;
  if (isSaved && old === undefined) return { _tag: "AlreadySaved" };
  if (!isSaved && (yield* proposals.wasDeclined(draft.content))) return { _tag: "Declined" };
  yield* proposals.suggest([suggestion]);
  // New cues for a saved text are not worth an interruption.
  if (!layOut || isSaved) return { _tag: "Suggested" };
  const message = layOut(messageOf(draft, old));
  if (message === undefined) return { _tag: "TooLong" };
  if (!(yield* proposals.claimQuestion)) return { _tag: "AskedEnough" };
  const offersTeam = (yield* team.isFollowed) && !(old && isPrivate(old));
  return { _tag: "Question", draft, message, choices: offersTeam ? ["no", "me", "team"] : ["no", "me"] };
});

/** Saves what the person was shown, or notes that they turned it down. Either takes it out of the inbox. */
export const answerQuestion = Effect.fnUntraced(function* ({ draft }: SaveQuestion, answer: Answer) {
  const saved = answer === "no" ? undefined : yield* saveDraft(draft, answer === "me" ? "project" : "team");
  yield* settle([draft.content], answer === "no");
  return saved;
});
