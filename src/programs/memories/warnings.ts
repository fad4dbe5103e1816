import * as Arr from "effect/Array";
import { detailsOf, isPinned, isPrivate } from "../../schema/memory/details.js";
import type { ShortId } from "../../schema/memory/ids.js";
import { canWrite } from "../../schema/memory/markdown.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { type Cues, cueNames, limits, type Memory } from "../../schema/memory.js";
import { lineOf, measure } from "../../schema/recall/block.js";
import { teamOnCommand } from "../../schema/slash.js";
import { preview } from "../../schema/text/secrets.js";
import { counted, oneLine, shellWord } from "../../schema/text/text.js";

const quoted = (memory: Memory, shortId: ShortId): string => `${shortId(memory.id)} "${preview(memory.content)}"`;

export const budgetWarnings = (memory: Memory, budget: number): ReadonlyArray<string> => {
  const { tokens } = measure([lineOf(memory)]);
  return tokens <= budget
    ? []
    : [
        `This memory needs ${tokens} tokens, so it cannot be recalled at the current budget of ${budget}. Shorten it or raise the budget.`,
      ];
};

export const pinWarnings = (memories: ReadonlyArray<Memory>, budget: number): ReadonlyArray<string> => {
  const { tokens } = measure(memories.filter(isPinned).map((memory) => lineOf(memory)));
  return tokens * 2 <= budget
    ? []
    : [`Pinned memories take ${tokens} tokens, over half the budget of ${budget}. Unpin some or raise the budget.`];
};

export const similarWarning = (older: Memory, commandPrefix: string, shortId: ShortId): string =>
  canWrite(older)
    ? `Possibly outdated: ${quoted(older, shortId)}\nRemove it with: ${commandPrefix} delete ${shortId(older.id)}`
    : otherPoolWarning(older, shortId);

/** Suggests no deletion, because each memory may be right in its own pool. */
export const otherPoolWarning = (other: Memory, shortId: ShortId): string =>
  `A ${poolKindOf(other)} memory may repeat or contradict this: ${quoted(other, shortId)}`;

export const evictionWarnings = (
  evicted: ReadonlyArray<Memory>,
  commandPrefix: string,
  shortId: ShortId,
): ReadonlyArray<string> =>
  evicted.length === 0
    ? []
    : [
        [
          `A project holds ${limits.memories} memories, so the oldest ${counted(evicted.length, "was", "were")} evicted:`,
          ...evicted.map((memory) => quoted(memory, shortId)),
          `Undo that with: ${commandPrefix} restore`,
        ].join("\n"),
      ];

export const overCapWarnings = (count: number): ReadonlyArray<string> =>
  count <= limits.memories
    ? []
    : [
        `This project now holds ${count} memories, and the cap is ${limits.memories}. Each save will evict the oldest one, and a save in Nanocoder all ${count - limits.memories + 1} oldest. Delete some first.`,
      ];

/** Saving a text again changes nothing, so these warnings give the `edit` command for each ignored option. */
export const unappliedWarnings = (
  saved: Memory,
  wanted: Cues & { readonly pin?: boolean | undefined; readonly private?: boolean | undefined },
  commandPrefix: string,
  shortId: ShortId,
): ReadonlyArray<string> => {
  const edit = (flags: string): string => `${commandPrefix} edit ${flags} ${shortId(saved.id)}`;
  const cueFlags = cueNames.flatMap((name) => {
    const existing = detailsOf(saved)[name];
    const added = Arr.difference(wanted[name] ?? [], existing);
    const flag = name === "paths" ? "path" : name;
    return added.length === 0 ? [] : Arr.union(existing, added).map((cue) => `--${flag}=${shellWord(cue)}`);
  });
  return [
    ...(wanted.pin && !isPinned(saved) ? [`It is not pinned. Pin it with: ${edit("--pin")}`] : []),
    ...(wanted.private && !isPrivate(saved) ? [`It is not private. Make it so with: ${edit("--private")}`] : []),
    ...(cueFlags.length > 0 ? [`It lacks those cues. Add them with: ${edit(cueFlags.join(" "))}`] : []),
  ];
};

/** Says what became of the memory that a proposal was to replace. `old` is that memory, if it was still there. */
export const replacementWarnings = (
  id: string | undefined,
  old: Memory | undefined,
  shortId: ShortId,
): ReadonlyArray<string> => {
  const fate = old ? "was replaced, and is in the trash" : "has changed or gone since, so it was not replaced";
  return id === undefined ? [] : [`${shortId(id)} ${fate}.`];
};

export const uncoveredWarning = (memory: Memory, shortId: ShortId): string =>
  `A ${poolKindOf(memory)} memory says the same, and is still recalled: ${quoted(memory, shortId)}`;

export const notFollowing = (commandPrefix: string): string =>
  `You do not follow this repository's team memories. Start with: ${teamOnCommand(commandPrefix)}`;

export const stillInNotesWarning = (file: string): string =>
  oneLine(
    `Its old line is still in ${file}. An agent that loads that file gets the line and not your edit, so change it there too.`,
  );

/** A list of cues replaces the old one, which is easy to miss. */
export const droppedCueWarnings = (old: Memory, memory: Memory): ReadonlyArray<string> => {
  const dropped = cueNames.flatMap((name) =>
    detailsOf(memory)[name].length === 0 ? [] : Arr.difference(detailsOf(old)[name], detailsOf(memory)[name]),
  );
  return dropped.length === 0 ? [] : [oneLine(`The new cues replace the old. No longer there: ${dropped.join(", ")}`)];
};
