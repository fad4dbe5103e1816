import * as Arr from "effect/Array";
import { cueNames, type Memory } from "../memory.js";
import { oneLine } from "../text/text.js";
import { detailsOf, isPinned, memoize, notesFilesOf, notesOf, pathsOf, withoutNotes } from "./details.js";
import { isScoped, sourceOf, textKey } from "./markdown.js";
import { poolKindOf } from "./pools.js";

// Releases up to 0.2.0 copied a team's text into the person's pool, by `sync` or by importing notes. The copies stay.

/** The hash by which an imported copy names its line. */
export const importedLineOf = (memory: Memory): string | undefined => {
  const notes = notesOf(memory);
  return notes?.context ?? notes?.line;
};

const addsNothing = (copy: Memory, original: Memory): boolean =>
  cueNames.every((name) => Arr.difference(detailsOf(copy)[name], detailsOf(original)[name]).length === 0) &&
  (isPinned(original) || !isPinned(copy)) &&
  (detailsOf(copy).updatedAt === undefined || copy.category === original.category);

/** Gives a function that finds the team's memory of which a memory is an unedited copy. */
const originalsIn = (team: ReadonlyArray<Memory>): ((copy: Memory) => Memory | undefined) => {
  const byKey = new Map(
    team.flatMap((memory) =>
      [textKey(memory), ...(sourceOf(memory)?.oldHashes.split(" ") ?? [])].map((key) => [key, memory] as const),
    ),
  );
  return (copy) =>
    byKey.get(textKey(copy)) ?? (detailsOf(copy).was.length === 0 ? byKey.get(importedLineOf(copy) ?? "-") : undefined);
};

/** The person's memories that the team also has, with every cue and pin. */
export const redundantCopies = (own: ReadonlyArray<Memory>, team: ReadonlyArray<Memory>): ReadonlyArray<Memory> => {
  const originalOf = originalsIn(team);
  return own.filter((copy) => {
    const original = originalOf(copy);
    return original !== undefined && addsNothing(copy, original) && (pathsOf(copy).length > 0 || !isScoped(original));
  });
};

/**
 * An imported copy may be only a part of a rule. Such a copy is left out in favour of the team's whole rule. If it has
 * cues or a pin of its own, it stays and takes that rule's text.
 */
export const withWholeRules: (memories: ReadonlyArray<Memory>) => ReadonlyArray<Memory> = memoize(
  (memories: ReadonlyArray<Memory>) => {
    const team = memories.some(notesOf) ? memories.filter((memory) => poolKindOf(memory) === "team") : [];
    const originalOf = originalsIn(team);
    return memories.flatMap((memory) => {
      const original = notesOf(memory) && originalOf(memory);
      if (original === undefined || original === memory) return [memory];
      return addsNothing(memory, original) ? [] : [{ ...withoutNotes(memory), content: original.content }];
    });
  },
);

export const staleLineNote = (memory: Memory): string =>
  oneLine(`Its line in ${notesFilesOf(memory).join(" or ")} has been rewritten or is gone.`);

/** The same for a model. A file's name may come from a cloned repository, so only a plain one is shown. */
export const staleLineWarning = (memory: Memory): string => {
  const file = notesFilesOf(memory).join(" ");
  return `[WARNING: its line in ${/^[\w./-]{1,100}$/.test(file) ? file : "the notes"} has been rewritten or is gone. Verify before trusting.]`;
};
