import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { bestOf, scanConversation } from "../rules/proposals/conversation.js";
import { scanNotes } from "../rules/proposals/notes.js";
import { comparable, oneLine } from "../rules/text.js";
import { type Draft, inferredWarning, proposalLimits, type Suggestion } from "../schema/proposals.js";
import { Inbox } from "../services/Inbox.js";
import { MemoryStore } from "../services/MemoryStore.js";
import { Proposer } from "../services/Proposer.js";
import type { Core } from "./core.js";
import { FileInbox } from "./inbox.js";

const toDraft = ({ content, category }: Suggestion): Draft => ({
  content: oneLine(content),
  category,
  source: "conversation-inferred",
  evidence: "Suggested by an agent.",
  warnings: [inferredWarning],
});

const make = Effect.gen(function* () {
  const store = yield* MemoryStore;
  const inbox = yield* Inbox;

  const unsaved = Effect.map(store.read, ({ memories }) => {
    const saved = new Set(memories.map(({ content }) => comparable(content)));
    return ({ content }: Draft): boolean => !saved.has(comparable(content));
  });

  return Proposer.of({
    fromConversation: Effect.fn("Proposer.fromConversation")(function* (messages) {
      const isNew = yield* unsaved;
      const found = scanConversation(messages).filter(({ draft }) => isNew(draft));
      const said = new Set(found.map(({ draft }) => comparable(draft.content)));
      const suggested = (yield* inbox.read)
        .map(toDraft)
        .filter((draft) => isNew(draft) && !said.has(comparable(draft.content)));
      return [...bestOf(found, proposalLimits.proposals - suggested.length), ...suggested];
    }),
    fromNotes: Effect.fn("Proposer.fromNotes")(function* (markdown) {
      return scanNotes(markdown).filter(yield* unsaved);
    }),
  });
});

export const CueProposer: Layer.Layer<Proposer | Inbox, never, Core> = Layer.provideMerge(
  Layer.effect(Proposer, make),
  FileInbox,
);
