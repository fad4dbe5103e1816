import * as Arr from "effect/Array";
import { cueFields, cueNotes, cuesOf } from "../memory/cues.js";
import { notesFilesOf, notesOf, pathsOf } from "../memory/details.js";
import { limits, type Memory, type TrashEntry } from "../memory/memory.js";
import { findSame, findSimilar, withoutNotesPrefix } from "../memory/similar.js";
import type { KeywordMemo } from "../recall/keywords.js";
import { comparable, oneLine } from "../text/text.js";
import { type Draft, deletedWarning, inferredWarning, type Suggestion } from "./proposals.js";

/** Keeps one draft for each text. A rule that is in two rule files gets the globs of both. */
export const distinctDrafts = (drafts: ReadonlyArray<Draft>): ReadonlyArray<Draft> => {
  const found = new Map<string, Draft>();
  for (const draft of drafts) {
    const key = comparable(draft.content);
    const first = found.get(key) ?? draft;
    const paths = [...new Set([...pathsOf(first), ...pathsOf(draft)])].slice(0, limits.cues);
    const { notes } = first;
    const isCopy =
      notes &&
      draft.notes &&
      notes.file !== draft.notes.file &&
      notes.line === draft.notes.line &&
      notes.context === draft.notes.context;
    const copies = isCopy && { notes: { ...notes, alsoIn: Arr.union(notes.alsoIn ?? [], notesFilesOf(draft)) } };
    found.set(key, first === draft ? draft : { ...first, ...cueFields({ paths }), ...copies });
  }
  return [...found.values()];
};

const replacing = (draft: Draft, old: Memory): Draft => ({
  ...cuesOf(old),
  ...draft,
  replaces: old.id,
  replacedText: old.content,
});

/** Accepting such a draft edits its memory in place. */
export const changesOnlyCues = ({ content, replacedText }: Pick<Draft, "content" | "replacedText">): boolean =>
  replacedText !== undefined && oneLine(replacedText) === content;

export const addsToText = (draft: Draft): boolean => (draft.paths ?? draft.when ?? draft.replaces) !== undefined;

/** A suggestion as a draft, or undefined if it changes nothing. A replacement keeps any cues it does not set. */
export const draftOfSuggestion = (suggestion: Suggestion, memories: ReadonlyArray<Memory>): Draft | undefined => {
  const old = memories.find(({ id }) => id === suggestion.replaces);
  const same = findSame(memories, suggestion.content);
  const draft: Draft = {
    content: oneLine(suggestion.content),
    category: suggestion.category,
    source: "conversation-inferred",
    evidence: "Suggested by an agent.",
    warnings: [inferredWarning],
    suggestedBy: "agent",
    ...cuesOf(suggestion),
  };
  if (old === undefined) return same ? undefined : draft;
  const replacement = replacing(draft, old);
  if (same !== old) return replacement;
  if (cueNotes(replacement).join() === cueNotes(old).join()) return undefined;
  // The text is the person's own, so there is no warning. Cues that are not suggested are left out, and so left alone.
  return { ...draft, content: oneLine(old.content), warnings: [], replaces: old.id, replacedText: old.content };
};

/** Pairs each stale memory with a similar draft from the same file: its rewritten line, which replaces it. */
export const withRewrites = (drafts: ReadonlyArray<Draft>, stale: ReadonlyArray<Memory>): ReadonlyArray<Draft> => {
  const unmatched = new Map(stale.map((memory) => [memory.id, memory]));
  const memo: KeywordMemo = new Map();
  return drafts.map((draft, at) => {
    if (at >= limits.memories) return draft;
    const candidates = [...unmatched.values()]
      .filter((memory) => notesFilesOf(memory).includes(draft.notes?.file ?? ""))
      .map((memory) => ({ ...memory, content: withoutNotesPrefix(memory.content) }));
    const [closest] = findSimilar(
      candidates,
      { id: "", category: "", timestamp: "", content: withoutNotesPrefix(draft.content) },
      memo,
    );
    const old = unmatched.get(closest?.id ?? "");
    return old && unmatched.delete(old.id) ? replacing(draft, old) : draft;
  });
};

/** Warns of drafts that the person has deleted as memories, so that `accept --all` does not bring them back. */
export const withDeletedWarnings = (
  drafts: ReadonlyArray<Draft>,
  trash: ReadonlyArray<TrashEntry>,
): ReadonlyArray<Draft> => {
  const deleted = new Set(
    trash
      .filter(({ reason }) => reason === "deleted")
      .flatMap(({ memory }) => [comparable(memory.content), notesOf(memory)?.line ?? ""]),
  );
  const wasDeleted = ({ content, notes }: Draft): boolean =>
    deleted.has(comparable(content)) || (notes !== undefined && deleted.has(notes.line));
  return drafts.map((draft) =>
    wasDeleted(draft) ? { ...draft, warnings: [...draft.warnings, deletedWarning] } : draft,
  );
};
