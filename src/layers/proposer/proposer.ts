import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { notesOf } from "../../schema/memory/details.js";
import { addsToText, draftOfSuggestion } from "../../schema/proposals/drafts.js";
import { proposalLimits } from "../../schema/proposals/proposals.js";
import { comparable } from "../../schema/text/text.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import { Proposals } from "../../services/Proposals.js";
import { Proposer } from "../../services/Proposer.js";
import { notesRules } from "./notes-files.js";

// On first use, since a host that only recalls should not wait for them.
const conversationRules = Effect.promise(() => import("./conversation/scan-conversation.js"));

const textsOfAll = (records: ReadonlyArray<{ readonly content: string }>): ReadonlySet<string> =>
  new Set(records.map(({ content }) => comparable(content)));

const make = Effect.gen(function* () {
  const store = yield* MemoryStore;
  const proposals = yield* Proposals;

  return Proposer.of({
    fromConversation: Effect.fn("Proposer.fromConversation")(function* (messages) {
      const { bestOf, scanConversation } = yield* conversationRules;
      const { memories } = yield* store.read;
      const suggested = (yield* proposals.suggestions).flatMap(
        (suggestion) => draftOfSuggestion(suggestion, memories) ?? [],
      );
      const saved = textsOfAll(memories);
      const said = scanConversation(messages).filter(({ draft }) => !saved.has(comparable(draft.content)));
      // Where both have one text, the suggestion stays if it brings cues or replaces a memory.
      const saidTexts = textsOfAll(said.map(({ draft }) => draft));
      const kept = suggested.filter((draft) => addsToText(draft) || !saidTexts.has(comparable(draft.content)));
      const keptTexts = textsOfAll(kept);
      const found = said.filter(({ draft }) => !keptTexts.has(comparable(draft.content)));
      return [...bestOf(found, proposalLimits.proposals - kept.length), ...kept];
    }),
    fromNotes: Effect.fn("Proposer.fromNotes")(function* (markdown, place) {
      const { memories } = yield* store.read;
      const saved = textsOfAll(memories);
      const typed = textsOfAll(memories.filter((memory) => notesOf(memory) === undefined));
      // A memory that has been edited since still stands for its line.
      const lines = new Set(
        memories.map(notesOf).map((notes) => (notes?.file === place?.file ? notes?.line : undefined)),
      );
      return (yield* notesRules)
        .scanNotes(markdown, place)
        .filter(
          ({ draft, bare, line }) =>
            !(saved.has(comparable(draft.content)) || typed.has(comparable(bare)) || lines.has(line)),
        )
        .map(({ draft }) => draft);
    }),
  });
});

/** Finds facts by their wording, with no model. */
export const layerCues: Layer.Layer<Proposer, never, MemoryStore | Proposals> = Layer.effect(Proposer, make);
