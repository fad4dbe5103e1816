import { cueFields, cueNotes, cuesOf } from "../memory/cues.js";
import { notesOf, pathsOf } from "../memory/details.js";
import { limits, type Memory } from "../memory/memory.js";
import { findSame, findSimilar, withoutNotesPrefix } from "../memory/similar.js";
import type { KeywordMemo } from "../recall/keywords.js";
import { comparable, oneLine } from "../text/text.js";
import { type Draft, inferredWarning, type Suggestion } from "./proposals.js";

/** One draft a text. The same rule in two rule files holds for the globs of both. */
export const distinctDrafts = (drafts: ReadonlyArray<Draft>): ReadonlyArray<Draft> => {
  const found = new Map<string, Draft>();
  for (const draft of drafts) {
    const key = comparable(draft.content);
    const first = found.get(key) ?? draft;
    const paths = [...new Set([...pathsOf(first), ...pathsOf(draft)])].slice(0, limits.cues);
    found.set(key, first === draft ? draft : { ...first, ...cueFields({ paths }) });
  }
  return [...found.values()];
};

const replacing = (draft: Draft, old: Memory): Draft => ({
  ...cuesOf(old),
  ...draft,
  replaces: old.id,
  replacedText: old.content,
});

export const addsToText = (draft: Draft): boolean => (draft.paths ?? draft.when ?? draft.replaces) !== undefined;

/** Undefined when accepting it would change nothing. A replacement keeps the cues that it does not give anew. */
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
  return same === old && cueNotes(replacement).join() === cueNotes(old).join() ? undefined : replacement;
};

/** A line that was rewritten comes back as a new draft, which then replaces the memory of the old line. */
export const withRewrites = (drafts: ReadonlyArray<Draft>, lost: ReadonlyArray<Memory>): ReadonlyArray<Draft> => {
  const open = new Map(lost.map((memory) => [memory.id, memory]));
  const memo: KeywordMemo = new Map();
  return drafts.map((draft, at) => {
    if (at >= limits.memories) return draft;
    const candidates = [...open.values()]
      .filter((memory) => notesOf(memory)?.file === draft.notes?.file)
      .map((memory) => ({ ...memory, content: withoutNotesPrefix(memory.content) }));
    const [closest] = findSimilar(
      candidates,
      { id: "", category: "", timestamp: "", content: withoutNotesPrefix(draft.content) },
      memo,
    );
    const old = open.get(closest?.id ?? "");
    return old && open.delete(old.id) ? replacing(draft, old) : draft;
  });
};
