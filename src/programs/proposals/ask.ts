import * as Effect from "effect/Effect";
import type { MemoryError } from "../../schema/errors.js";
import { cueNotes } from "../../schema/memory/cues.js";
import { isPrivate } from "../../schema/memory/details.js";
import type { Memory } from "../../schema/memory/memory.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { findSame } from "../../schema/memory/similar.js";
import type { Draft } from "../../schema/proposals/proposals.js";
import { oneLine, printable } from "../../schema/text/text.js";
import type { Reading } from "../../services/capabilities.js";
import { Pools } from "../../services/Pools.js";
import { Proposals } from "../../services/Proposals.js";
import { bansOf } from "../recall/command-cues.js";
import { choicesFor } from "../recall/recall.js";
import { saveDraftIn } from "./accept.js";
import { checkSuggestion, type SuggestOptions } from "./suggest.js";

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
  return {
    _tag: "Question",
    draft,
    message,
    choices: offersTeam ? ["no", "me", "team"] : ["no", "me"],
  };
});

/** Saves what the person was shown, or notes that they turned it down. Either takes it out of the inbox. */
export const answerQuestion = Effect.fnUntraced(function* ({ draft }: SaveQuestion, answer: Answer) {
  const proposals = yield* Proposals;
  const saved = answer === "no" ? undefined : yield* saveDraftIn(answer === "me" ? "project" : "team", draft);
  yield* proposals.modify(() =>
    Effect.succeed({ result: undefined, settled: [draft.content], isDeclined: answer === "no" }),
  );
  return saved;
});
