import * as Effect from "effect/Effect";
import { FileUnreadable, type WriteError } from "../../schema/errors.js";
import { distinctDrafts } from "../../schema/memory/drafts.js";
import { limits } from "../../schema/memory.js";
import { type Draft, emptyList, type NotesFile, type Proposed } from "../../schema/proposals.js";
import { byteLength, comparable } from "../../schema/text/text.js";
import { Citations } from "../../services/Citations.js";
import { Conversation } from "../../services/Conversation.js";
import type { Proposing } from "../../services/capabilities.js";
import { Input } from "../../services/Input.js";
import { Markdown, type NotesRead } from "../../services/Markdown.js";
import { Proposals } from "../../services/Proposals.js";
import { Proposer } from "../../services/Proposer.js";
import { poolContents } from "../memories/pools.js";

const replaceList = Effect.fnUntraced(function* (
  drafts: ReadonlyArray<Draft>,
): Effect.fn.Return<Proposed, WriteError, Proposals> {
  const { list: current, modify } = yield* Proposals;
  const proposals = distinctDrafts(drafts).map((draft, at) => ({ number: at + 1, ...draft }));
  const list = proposals.length > 0 ? { proposals, accepted: [] } : emptyList;
  // Nothing is written, and no folder made, when an empty list stays empty.
  if (proposals.length + (yield* current).proposals.length > 0)
    yield* modify(() => Effect.succeed({ result: undefined, list }));
  return { proposals };
});

/** Proposes a numbered list from these messages, or else from the host's conversation. Saves no memory. */
export const propose = Effect.fn("propose")(function* (
  messages?: ReadonlyArray<unknown>,
): Effect.fn.Return<Proposed, WriteError, Proposing> {
  const conversation = yield* Conversation;
  const proposer = yield* Proposer;
  const records = messages ?? (yield* conversation.messages);
  return yield* replaceList(yield* proposer.fromConversation(conversation.toMessages(records)));
});

/** The rules of these files that are not saved yet. */
const draftsOfNotes = Effect.fnUntraced(function* (files: ReadonlyArray<NotesFile>) {
  if (files.length === 0) return [];
  const proposer = yield* Proposer;
  const citations = yield* Citations;
  const matchesFile = yield* citations.matchesFile;
  const drafts = yield* Effect.forEach(files, ({ text, file, folder }) =>
    proposer.fromNotes(text, { file, folder, matchesFile }),
  );
  const trash = (yield* poolContents).flatMap(({ trash }) => trash).filter(({ reason }) => reason === "deleted");
  const deleted = new Set(trash.map(({ memory }) => comparable(memory.content)));
  // The warning keeps `accept --all` from bringing back what the person has deleted.
  const warned = (draft: Draft): Draft => ({ ...draft, warnings: [...draft.warnings, "You deleted this before."] });
  return drafts.flat().map((draft) => (deleted.has(comparable(draft.content)) ? warned(draft) : draft));
});

/** Proposes every statement of Markdown notes, such as an AGENTS.md, as a numbered list. */
export const proposeFromNotes = Effect.fn("proposeFromNotes")(function* (
  markdown: string,
): Effect.fn.Return<Proposed, WriteError, Proposing> {
  if (byteLength(markdown) > limits.notesBytes) {
    return yield* new FileUnreadable({
      path: "the notes",
      reason: "they are over 4 MB, the limit. Give a part of them.",
    });
  }
  return yield* replaceList(yield* draftsOfNotes([{ name: "", text: markdown }]));
});

/** A host calls this on `/clear`. It drops the list, whose evidence can no longer be seen. */
export const conversationCleared: Effect.Effect<void, WriteError, Proposals> = replaceList([]).pipe(
  Effect.asVoid,
  Effect.withSpan("conversationCleared"),
);

/** Drops the list, and with it the agents' suggestions that it showed. */
export const discardProposals: Effect.Effect<void, WriteError, Proposals> = Effect.gen(function* () {
  const { list, modify } = yield* Proposals;
  if ((yield* list).proposals.length === 0) return;
  yield* modify(({ proposals, accepted }) =>
    Effect.succeed({
      result: undefined,
      list: emptyList,
      settled: proposals.filter(({ number }) => !accepted.includes(number)).map(({ content }) => content),
      isDeclined: true,
    }),
  );
}).pipe(Effect.withSpan("discardProposals"));

export interface ProposedFromFiles extends Proposed {
  /** The Markdown files that were read. */
  readonly files: ReadonlyArray<string>;
  readonly warnings: ReadonlyArray<string>;
}

/** One list from the files and folders named, which are Markdown or transcripts. */
export const proposeFromFiles = Effect.fn("proposeFromFiles")(function* (
  paths: ReadonlyArray<string>,
): Effect.fn.Return<ProposedFromFiles, WriteError, Proposing> {
  const input = yield* Input;
  const markdown = yield* Markdown;
  const proposer = yield* Proposer;
  const read: Array<NotesRead> = [];
  const fromTranscripts: Array<Draft> = [];
  for (const path of new Set(paths)) {
    const found = yield* Effect.flatMap(input.path(path), markdown.readAt);
    if (found) read.push(found);
    else fromTranscripts.push(...(yield* proposer.fromConversation(yield* input.transcript(path))));
  }
  const files = [...new Map(read.flatMap(({ files }) => files).map((file) => [file.name, file])).values()];
  return {
    ...(yield* replaceList([...(yield* draftsOfNotes(files)), ...fromTranscripts])),
    files: files.map(({ name }) => name),
    warnings: read.flatMap(({ warnings }) => warnings),
  };
});
