import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { ReadError, UnknownCategory } from "../../schema/errors.js";
import { categoryKey, parseCategory } from "../../schema/memory/categories.js";
import { isTeamBackup, versionOf } from "../../schema/memory/changes.js";
import { staleLineNote } from "../../schema/memory/copies.js";
import { isPinned, searchedText } from "../../schema/memory/details.js";
import { memoriesWithId } from "../../schema/memory/ids.js";
import { termsOf } from "../../schema/memory/keywords.js";
import { sourceOf } from "../../schema/memory/markdown.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { staleNote } from "../../schema/memory/staleness.js";
import {
  type ListedMemory,
  type Memory,
  markdownSource,
  type TrashEntry,
  withoutDisplay,
} from "../../schema/memory.js";
import type { LogEntry } from "../../schema/outcomes.js";
import { textOf } from "../../schema/text/json.js";
import { compareText, folded } from "../../schema/text/text.js";
import { Citations } from "../../services/Citations.js";
import type { Reading } from "../../services/capabilities.js";
import { readCommandPrefix } from "../../services/Input.js";
import { Notifier } from "../../services/Notifier.js";
import { type Pool, Pools, readPools } from "../../services/Pools.js";
import { staleCopies, visiblePools } from "./pools.js";
import { notFollowing } from "./warnings.js";

export interface ListOptions {
  readonly category?: string | undefined;
  /** Only memories that hold each of these words, in any form, or whose id is one of them. */
  readonly search?: string | undefined;
  /** Only memories whose cited files, or line in the notes, have changed or gone. Each gains `stale`, the warning that recall shows. */
  readonly stale?: boolean | undefined;
  /** Lists the trash instead of the store. Each memory gains `deletedAt` and `deletedAs`. */
  readonly deleted?: boolean | undefined;
  /** The person's own pool instead of the project's. */
  readonly global?: boolean | undefined;
  /** Only the team's memories. Without this they follow the person's own, each with `team: true`. */
  readonly team?: boolean | undefined;
  readonly pinned?: boolean | undefined;
  /** Only memories that were never sent to an agent. */
  readonly unused?: boolean | undefined;
  /** "used" puts the most recently sent first, each with its `usedAt`. The default is "saved". */
  readonly sort?: "saved" | "used" | undefined;
}

/** When each memory was last sent to an agent. */
export const lastUses = (log: ReadonlyArray<LogEntry>): ReadonlyMap<string, string> =>
  new Map(log.flatMap(({ time, given }) => given.map(({ id }) => [id, time] as const)));

const containsWord = (content: string, word: string): boolean => {
  if (folded(content).includes(word)) return true;
  const wanted = [...termsOf(word)];
  const terms = termsOf(content);
  return wanted.length > 0 && wanted.every((term) => terms.has(term));
};

const forListing = (memory: Memory): ListedMemory => {
  const source = sourceOf(memory);
  return {
    ...withoutDisplay(memory),
    ...(poolKindOf(memory) === "team" && { team: true }),
    ...(source && { file: source.file, line: source.line, [markdownSource]: source }),
  };
};

/** The trash, without the backups of what the team's files still hold. */
const listTrash = Effect.fnUntraced(function* (pools: ReadonlyArray<Pool>, live: ReadonlyArray<Memory>) {
  const trash = (yield* Effect.forEach(pools, ({ store }) => store.deleted)).flat();
  const versionKey = (memory: Memory): string => versionOf({ ...memory, id: "" });
  const present = new Set(live.map(versionKey));
  // A backup of the same memory may be there twice: as it was added, and as it was removed or shared.
  const isNew = ({ memory }: TrashEntry): boolean =>
    !present.has(versionKey(memory)) && Boolean(present.add(versionKey(memory)));
  return trash
    .toReversed()
    .filter((entry) => !isTeamBackup(entry) || isNew(entry))
    .reverse()
    .map(({ memory, deletedAt, reason }): ListedMemory => ({ ...forListing(memory), deletedAt, deletedAs: reason }));
});

/** The memories that the filters start from. */
const listedFrom = Effect.fnUntraced(function* ({ global, team, deleted }: ListOptions) {
  const pools = (yield* visiblePools).filter(({ kind }) => (kind === "global") === Boolean(global));
  const { memories, warnings } = yield* readPools(pools);
  const { warn } = yield* Notifier;
  yield* warn(warnings);
  if (team && pools.every(({ kind }) => kind !== "team")) {
    yield* warn([notFollowing(yield* readCommandPrefix)]);
    return [];
  }
  const listed = deleted ? yield* listTrash(pools, memories) : memories.map(forListing);
  return listed.filter((memory) => !team || poolKindOf(memory) === "team");
});

export const listMemories = Effect.fn("listMemories")(function* (
  options: ListOptions = {},
): Effect.fn.Return<ReadonlyArray<ListedMemory>, ReadError | UnknownCategory, Reading> {
  const pools = yield* Pools;
  const kind = options.global ? "global" : "project";
  let memories: ReadonlyArray<ListedMemory> = yield* listedFrom(options);

  const { category, search = "" } = options;
  if (category !== undefined) {
    // Nanocoder's files can hold free-form categories, so a name is unknown only if no memory has it.
    memories = memories.filter((memory) => categoryKey(memory.category) === categoryKey(category));
    const known = parseCategory(category);
    if (memories.length === 0 && Either.isLeft(known)) return yield* known.left;
  }
  const words = folded(search)
    .replace(/[.。]$/, "")
    .split(" ")
    .filter(Boolean);
  const named = new Set(search.split(/\s+/).flatMap((word) => (word === "" ? [] : memoriesWithId(memories, word))));
  memories = memories.filter(
    (memory) => named.has(memory) || words.every((word) => containsWord(searchedText(memory), word)),
  );
  if (options.pinned) memories = memories.filter(isPinned);
  if (options.unused || options.sort === "used") {
    const uses = lastUses(yield* pools.useLog.read(kind));
    memories = memories
      .filter(({ id }) => !(options.unused && uses.has(id)))
      .map((memory) => ({ ...memory, ...(uses.has(memory.id) ? { usedAt: textOf(uses.get(memory.id)) } : {}) }))
      .sort((a, b) => compareText(b.usedAt ?? "", a.usedAt ?? ""));
  }
  if (!options.stale) return memories;
  const citations = yield* Citations;

  const staleness = kind === "global" ? [] : yield* Effect.forEach(memories, (memory) => citations.staleness(memory));
  const lost = new Set(kind === "global" ? [] : yield* staleCopies(memories));
  return memories.flatMap((memory, at) => {
    const notes = [staleness[at] && staleNote(staleness[at]), lost.has(memory) && staleLineNote(memory)];
    return notes.some(Boolean) ? [{ ...memory, stale: notes.filter(Boolean).join(" ") }] : [];
  });
});
