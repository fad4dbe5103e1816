import { isPinned, isPrivate } from "../../schema/memory/details.js";
import type { ShortId } from "../../schema/memory/ids.js";
import type { Memory } from "../../schema/memory/memory.js";
import type { Draft } from "../../schema/proposals/proposals.js";
import type { Fields } from "../../schema/text/json.js";

/** What a proposal brings to a memory besides its text and cues. */
export type Origin = Pick<Draft, "replaces" | "replacedText">;

/** The memory to replace, provided that its text is still what the person was shown. */
export const replacedBy = ({ replaces, replacedText }: Origin, live: ReadonlyArray<Memory>): Memory | undefined =>
  live.find(({ id, content }) => id === replaces && content === replacedText);

/** A replacement keeps the old memory's pin and privacy. */
export const inherited = (old: Memory | undefined): Fields => ({
  ...(old && isPinned(old) && { pinned: true }),
  ...(old && isPrivate(old) && { private: true }),
});

export const replacementWarnings = (
  { replaces }: Origin,
  old: Memory | undefined,
  shortId: ShortId,
): ReadonlyArray<string> =>
  replaces === undefined
    ? []
    : [
        `${shortId(replaces)} ${old ? "was replaced, and is in the trash" : "has changed or gone since, so it was not replaced"}.`,
      ];
