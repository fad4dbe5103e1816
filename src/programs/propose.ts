import * as Effect from "effect/Effect";
import { byteLength } from "../rules/text/text.js";
import { toMessages } from "../rules/transcripts/reader.js";
import { FileUnreadable, type WriteError } from "../schema/errors.js";
import { limits } from "../schema/memory.js";
import { type Draft, emptyList, type Proposed } from "../schema/proposals.js";
import { Conversation } from "../services/Conversation.js";
import type { Proposing } from "../services/capabilities.js";
import { Inbox } from "../services/Inbox.js";
import { ProposalList } from "../services/ProposalList.js";
import { Proposer } from "../services/Proposer.js";

const replaceList = (drafts: ReadonlyArray<Draft>): Effect.Effect<Proposed, WriteError, ProposalList> =>
  Effect.gen(function* () {
    const list = yield* ProposalList;
    const proposals = drafts.map((draft, at) => ({ number: at + 1, ...draft }));
    if (proposals.length > 0) yield* list.modify(() => Effect.succeed([undefined, { proposals, accepted: [] }]));
    else if ((yield* list.read).proposals.length > 0) yield* list.modify(() => Effect.succeed([undefined, emptyList]));
    return { proposals };
  });

/** Numbers the durable facts of these messages, or else of the host's conversation. Saves no memory. */
export const propose = (messages?: ReadonlyArray<unknown>): Effect.Effect<Proposed, WriteError, Proposing> =>
  Effect.gen(function* () {
    const conversation = toMessages(messages ?? (yield* (yield* Conversation).messages));
    return yield* replaceList(yield* (yield* Proposer).fromConversation(conversation));
  }).pipe(Effect.withSpan("propose"));

/** Numbers every statement of Markdown notes, such as an AGENTS.md. */
export const proposeFromNotes = (markdown: string): Effect.Effect<Proposed, WriteError, Proposing> =>
  Effect.gen(function* () {
    if (byteLength(markdown) > limits.notesBytes) {
      return yield* new FileUnreadable({
        path: "the notes",
        reason: "they are over 4 MB, the limit. Give a part of them.",
      });
    }
    return yield* replaceList(yield* (yield* Proposer).fromNotes(markdown));
  }).pipe(Effect.withSpan("proposeFromNotes"));

/** A host reports `/clear` with this. The list goes, since its evidence can no longer be seen. */
export const conversationCleared: Effect.Effect<void, WriteError, ProposalList> = replaceList([]).pipe(
  Effect.asVoid,
  Effect.withSpan("conversationCleared"),
);

/** Drops the list, and with it the agents' suggestions that it showed. */
export const discardProposals: Effect.Effect<void, WriteError, ProposalList | Inbox> = Effect.gen(function* () {
  const { proposals } = yield* (yield* ProposalList).read;
  yield* (yield* Inbox).remove(proposals.map(({ content }) => content));
  yield* conversationCleared;
}).pipe(Effect.withSpan("discardProposals"));
