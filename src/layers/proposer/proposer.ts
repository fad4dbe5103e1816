import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { memoize } from "../../schema/memory/details.js";
import { addsToText, changesOnlyCues, draftOfSuggestion } from "../../schema/memory/drafts.js";
import { proposalLimits } from "../../schema/proposals.js";
import { comparable } from "../../schema/text/text.js";
import { Pools, readPools } from "../../services/Pools.js";
import { Proposals } from "../../services/Proposals.js";
import { Proposer } from "../../services/Proposer.js";
import { loadParser } from "../markdown/parsed-files.js";

// Loaded on first use, so that a host that only recalls does not wait for the phrase lists.
const loadConversationScanner = Effect.promise(() => import("./scan-conversation.js"));

/** Kept for each list, since a repository may have hundreds of notes files. */
const comparableTexts = memoize(
  (items: ReadonlyArray<{ readonly content: string }>) => new Set(items.map(({ content }) => comparable(content))),
);

const make = Effect.gen(function* () {
  const pools = yield* Pools;
  const readSaved = Effect.flatMap(pools.visible, (all) => readPools(all.filter(({ kind }) => kind !== "global")));
  const proposals = yield* Proposals;

  return Proposer.of({
    fromConversation: Effect.fn("Proposer.fromConversation")(function* (messages) {
      const { bestDrafts, scanConversation } = yield* loadConversationScanner;
      const { memories } = yield* readSaved;
      const suggested = (yield* proposals.suggestions).flatMap(
        (suggestion) => draftOfSuggestion(suggestion, memories) ?? [],
      );
      const saved = comparableTexts(memories);
      const said = scanConversation(messages).filter(({ draft }) => !saved.has(comparable(draft.content)));
      // When a suggestion repeats the conversation, it wins only if it adds cues or replaces a memory.
      const saidTexts = comparableTexts(said.map(({ draft }) => draft));
      const kept = suggested.filter((draft) => addsToText(draft) || !saidTexts.has(comparable(draft.content)));
      const keptTexts = comparableTexts(kept);
      const found = said.filter(({ draft }) => !keptTexts.has(comparable(draft.content)));
      return [
        ...bestDrafts(found, proposalLimits.proposals - kept.filter((draft) => !changesOnlyCues(draft)).length),
        ...Arr.partition(kept, changesOnlyCues).flat(),
      ];
    }),
    fromNotes: Effect.fn("Proposer.fromNotes")(function* (markdown, place) {
      const { memories } = yield* readSaved;
      const saved = comparableTexts(memories);
      const { draftsIn } = yield* loadParser;
      return draftsIn(markdown, { ...place, file: place?.file ?? "" })
        .filter(({ draft, bare }) => !saved.has(comparable(draft.content)) && !saved.has(comparable(bare)))
        .map(({ draft }) => draft);
    }),
  });
});

/** Proposes memories by their wording, with no model. */
export const layerCues: Layer.Layer<Proposer, never, Pools | Proposals> = Layer.effect(Proposer, make);
