import * as Effect from "effect/Effect";
import { FileUnreadable, type WriteError } from "../../schema/errors.js";
import { notesFilesOf } from "../../schema/memory/details.js";
import { limits, type Memory } from "../../schema/memory/memory.js";
import { distinctDrafts, withDeletedWarnings, withRewrites } from "../../schema/proposals/drafts.js";
import { notesHint } from "../../schema/proposals/notes-files.js";
import { type Draft, emptyList, type NotesFile, type Proposed } from "../../schema/proposals/proposals.js";
import { byteLength } from "../../schema/text/text.js";
import { toMessages } from "../../schema/transcripts/reader.js";
import { Conversation } from "../../services/Conversation.js";
import type { Proposing } from "../../services/capabilities.js";
import { CommandPrefix, Input } from "../../services/Input.js";
import { Notes } from "../../services/Notes.js";
import { Proposals } from "../../services/Proposals.js";
import { Proposer } from "../../services/Proposer.js";
import { agentsLoading } from "../agents/own-notes.js";
import { poolContents, projectMemories } from "../memories/pools.js";

const replaceList = (drafts: ReadonlyArray<Draft>): Effect.Effect<Proposed, WriteError, Proposals> =>
  Effect.gen(function* () {
    const { list: current, modify } = yield* Proposals;
    const proposals = distinctDrafts(drafts).map((draft, at) => ({ number: at + 1, ...draft }));
    const list = proposals.length > 0 ? { proposals, accepted: [] } : emptyList;
    // Nothing is written, and no folder made, when an empty list stays empty.
    if (proposals.length + (yield* current).proposals.length > 0)
      yield* modify(() => Effect.succeed({ result: undefined, list }));
    return { proposals };
  });

/** Proposes a numbered list from these messages, or else from the host's conversation. Saves no memory. */
export const propose = (messages?: ReadonlyArray<unknown>): Effect.Effect<Proposed, WriteError, Proposing> =>
  Effect.gen(function* () {
    const conversation = toMessages(messages ?? (yield* (yield* Conversation).messages));
    return yield* replaceList(yield* (yield* Proposer).fromConversation(conversation));
  }).pipe(Effect.withSpan("propose"));

/** The statements of these files that are not saved yet. One that rewrites the line of a `stale` memory replaces it. */
export const draftsOfNotes = Effect.fnUntraced(function* (
  files: ReadonlyArray<NotesFile>,
  stale: ReadonlyArray<Memory>,
) {
  if (files.length === 0) return [];
  const proposer = yield* Proposer;
  const matchesFile = yield* (yield* Notes).matchesFile;
  const drafts = yield* Effect.forEach(files, ({ text, file, folder }) =>
    proposer.fromNotes(text, { file, folder, matchesFile }),
  );
  const trash = (yield* poolContents).flatMap(({ trash }) => trash);
  return withDeletedWarnings(withRewrites(drafts.flat(), stale), trash);
});

/** Proposes every statement of Markdown notes, such as an AGENTS.md, as a numbered list. */
export const proposeFromNotes = (markdown: string): Effect.Effect<Proposed, WriteError, Proposing> =>
  Effect.gen(function* () {
    if (byteLength(markdown) > limits.notesBytes) {
      return yield* new FileUnreadable({
        path: "the notes",
        reason: "they are over 4 MB, the limit. Give a part of them.",
      });
    }
    return yield* replaceList(yield* draftsOfNotes([{ name: "", text: markdown }], []));
  }).pipe(Effect.withSpan("proposeFromNotes"));

/** A host calls this on `/clear`. It drops the list, whose evidence can no longer be seen. */
export const conversationCleared: Effect.Effect<void, WriteError, Proposals> = replaceList([]).pipe(
  Effect.asVoid,
  Effect.withSpan("conversationCleared"),
);

/** Drops the list, and with it the agents' suggestions that it showed. */
export const discardProposals: Effect.Effect<void, WriteError, Proposals> = Effect.gen(function* () {
  const { list, modify } = yield* Proposals;
  if ((yield* list).proposals.length === 0) return;
  yield* modify(({ proposals }) =>
    Effect.succeed({ result: undefined, list: emptyList, settled: proposals.map(({ content }) => content) }),
  );
}).pipe(Effect.withSpan("discardProposals"));

export interface ProposedFromFiles extends Proposed {
  /** The notes files that were read. */
  readonly files: ReadonlyArray<string>;
  /** By file, the names of the person's agents that load it by themselves. */
  readonly loadedBy: Readonly<Record<string, ReadonlyArray<string>>>;
  /** The memories whose line in the notes has been rewritten or is gone. */
  readonly lost: ReadonlyArray<Memory>;
  readonly warnings: ReadonlyArray<string>;
}

/** One list from the files and folders named, and from the repository's own notes if `withTracked`. */
export const proposeFromFiles = (
  paths: ReadonlyArray<string>,
  withTracked: boolean,
): Effect.Effect<ProposedFromFiles, WriteError, Proposing> =>
  Effect.gen(function* () {
    const input = yield* Input;
    const notes = yield* Notes;
    const proposer = yield* Proposer;
    const read = withTracked ? [yield* notes.readTracked] : [];
    const fromTranscripts: Array<Draft> = [];
    for (const path of new Set(paths)) {
      const found = yield* Effect.flatMap(input.path(path), notes.readAt);
      if (found) read.push(found);
      else fromTranscripts.push(...(yield* proposer.fromConversation(toMessages(yield* input.transcript(path)))));
    }
    const files = [...new Map(read.flatMap(({ files }) => files).map((file) => [file.name, file])).values()];
    const { memories } = yield* projectMemories;
    const isRead = (memory: Memory): boolean =>
      withTracked || files.some(({ file }) => notesFilesOf(memory).includes(file ?? ""));
    const lost = yield* notes.stale(memories.filter(isRead));
    return {
      ...(yield* replaceList([...(yield* draftsOfNotes(files, lost)), ...fromTranscripts])),
      files: files.map(({ name }) => name),
      loadedBy: yield* agentsLoading(files),
      lost,
      warnings: read.flatMap(({ warnings }) => warnings),
    };
  }).pipe(Effect.withSpan("proposeFromFiles"));

/** A hint for new users that the repository has notes to propose memories from. */
export const notesHints: Effect.Effect<ReadonlyArray<string>, never, Notes> = Effect.gen(function* () {
  return notesHint(yield* Effect.orElseSucceed((yield* Notes).tracked, () => []), yield* CommandPrefix);
});
