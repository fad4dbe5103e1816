import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { comparable, oneLine } from "../../rules/text/text.js";
import { type Draft, inferredWarning, proposalLimits, type Suggestion } from "../../schema/proposals.js";
import { Inbox } from "../../services/Inbox.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import { Proposer } from "../../services/Proposer.js";

const toDraft = ({ content, category }: Suggestion): Draft => ({
  content: oneLine(content),
  category,
  source: "conversation-inferred",
  evidence: "Suggested by an agent.",
  warnings: [inferredWarning],
});

// On first use, since a host that only recalls should not wait for them.
const conversationRules = Effect.promise(() => import("../../rules/proposals/conversation.js"));
const notesRules = Effect.promise(() => import("../../rules/proposals/notes.js"));

const make = Effect.gen(function* () {
  const store = yield* MemoryStore;
  const inbox = yield* Inbox;

  const unsaved = Effect.map(store.read, ({ memories }) => {
    const saved = new Set(memories.map(({ content }) => comparable(content)));
    return ({ content }: Draft): boolean => !saved.has(comparable(content));
  });

  return Proposer.of({
    fromConversation: Effect.fn("Proposer.fromConversation")(function* (messages) {
      const { bestOf, scanConversation } = yield* conversationRules;
      const isNew = yield* unsaved;
      const found = scanConversation(messages).filter(({ draft }) => isNew(draft));
      const said = new Set(found.map(({ draft }) => comparable(draft.content)));
      const suggested = (yield* inbox.read)
        .map(toDraft)
        .filter((draft) => isNew(draft) && !said.has(comparable(draft.content)));
      return [...bestOf(found, proposalLimits.proposals - suggested.length), ...suggested];
    }),
    fromNotes: Effect.fn("Proposer.fromNotes")(function* (markdown) {
      return (yield* notesRules).scanNotes(markdown).filter(yield* unsaved);
    }),
  });
});

/** Finds facts by their wording, with no model. */
export const layerCues: Layer.Layer<Proposer, never, MemoryStore | Inbox> = Layer.effect(Proposer, make);
