import { limits, type Memory } from "../memory.js";
import { type Draft, inferredWarning, type Suggestion } from "../proposals.js";
import { comparable, oneLine } from "../text/text.js";
import { cueFields, cueNotes, cuesOf } from "./cues.js";
import { pathsOf } from "./details.js";
import { findSame } from "./similar.js";

/** Keeps one draft for each text. A rule that is in two rule files gets the globs of both. */
export const distinctDrafts = (drafts: ReadonlyArray<Draft>): ReadonlyArray<Draft> => {
  const found = new Map<string, Draft>();
  for (const draft of drafts) {
    const key = comparable(draft.content);
    const first = found.get(key) ?? draft;
    const paths = [...new Set([...pathsOf(first), ...pathsOf(draft)])].slice(0, limits.cues);
    found.set(key, { ...first, ...cueFields({ paths }) });
  }
  return [...found.values()];
};

/** Accepting such a draft edits its memory in place. */
export const changesOnlyCues = ({ content, replacedText }: Pick<Draft, "content" | "replacedText">): boolean =>
  replacedText !== undefined && oneLine(replacedText) === content;

/** Whether a draft has more than its text: cues, or a memory to replace. */
export const addsToText = (draft: Draft): boolean =>
  (draft.paths ?? draft.when ?? draft.before ?? draft.replaces) !== undefined;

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
  const replacement = { ...cuesOf(old), ...draft, replaces: old.id, replacedText: old.content };
  if (same !== old) return replacement;
  if (cueNotes(replacement).join() === cueNotes(old).join()) return undefined;
  // The text is the person's own, so there is no warning. Cues that are not suggested are left out, and so left alone.
  return { ...draft, content: oneLine(old.content), warnings: [], replaces: old.id, replacedText: old.content };
};
