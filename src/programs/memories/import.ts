import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { FileUnreadable, type MemoryError } from "../../schema/errors.js";
import { checkDepth, decodeLossily, decodeText, notUtf8, parseJsonc, salvage } from "../../schema/files.js";
import { inferCategory, knownCategory } from "../../schema/memory/categories.js";
import { overflow, positionInHistory, supersedes, toMillis } from "../../schema/memory/changes.js";
import { checkContent } from "../../schema/memory/content.js";
import { checkCues, cuesOf } from "../../schema/memory/cues.js";
import { isPinned, withPin } from "../../schema/memory/details.js";
import { checkIds, derivedId, shortIds, withUniqueIds } from "../../schema/memory/ids.js";
import { limits, type Memory, type TrashEntry, withoutDisplay } from "../../schema/memory.js";
import type { Imported } from "../../schema/outcomes.js";
import { type Fields, hasText, textOf } from "../../schema/text/json.js";
import { comparable, counted } from "../../schema/text/text.js";
import type { Writing } from "../../services/capabilities.js";
import { Input } from "../../services/Input.js";
import { Markdown } from "../../services/Markdown.js";
import type { Decided } from "../../services/MemoryStore.js";
import type { Pool } from "../../services/Pools.js";
import { poolOf, updatePool } from "./pools.js";
import { requireEnabled } from "./settings.js";
import { evictionWarnings, pinWarnings } from "./warnings.js";

interface Merge extends Omit<Imported, "_tag" | "warnings"> {
  /** Imported memories that did not fit, because they are older than all that the full store keeps. */
  readonly leftOut: ReadonlyArray<Memory>;
  readonly unpinned: number;
}

interface MergeOptions {
  readonly allowSecret: boolean;
  readonly now: number;
  readonly trash: ReadonlyArray<TrashEntry>;
}

/** Merges an import. The later version of an id wins and no text is added twice, so a second merge changes nothing. */
const merge = (
  live: ReadonlyArray<Memory>,
  file: ReadonlyArray<Memory>,
  { allowSecret, now, trash }: MergeOptions,
): Merge => {
  const before = new Map(live.map((memory) => [memory.id, memory]));
  const incoming = withUniqueIds(file.map(withoutDisplay), ({ id, content }) => {
    const existing = before.get(id);
    return existing === undefined || existing.content === content || positionInHistory(existing, content) > 0;
  });
  // Release 0.1.0 stored no hashes of earlier texts, so its edits are detected from the trash.
  const editedAway = new Set(
    trash.filter(({ reason }) => reason === "edited").map(({ memory }) => `${memory.id} ${memory.content}`),
  );
  const isLater = (imported: Memory, current: Memory): boolean =>
    supersedes(imported, current, now) &&
    (imported.content === current.content ||
      positionInHistory(imported, current.content) > 0 ||
      !editedAway.has(`${imported.id} ${imported.content}`));
  const holders = new Map(live.map(({ id, content }) => [comparable(content), id]));
  const taken = new Map<string, Memory>();
  const refused: Array<Imported["refused"][number]> = [];
  let pins = live.filter(isPinned).length;
  let unpinned = 0;

  // Updates go first: one may free a text that a new memory in the same file uses.
  const isUpdate = ({ id }: Memory): number => Number(before.has(id));
  for (const imported of incoming.toSorted((a, b) => isUpdate(b) - isUpdate(a))) {
    const { id } = imported;
    const current = before.get(id);
    const key = comparable(imported.content);
    if ((current && !isLater(imported, current)) || (holders.get(key) ?? id) !== id) continue;
    const content = checkIds(id).pipe(
      Either.andThen(() => checkCues(cuesOf(imported), allowSecret)),
      Either.andThen(() => checkContent(imported.content, allowSecret)),
    );
    if (Either.isLeft(content)) {
      refused.push({ id, reason: content.left.message });
      continue;
    }
    if (current && isPinned(current)) pins--;
    const overPinned = isPinned(imported) && pins >= limits.pins;
    if (overPinned) unpinned++;
    else if (isPinned(imported)) pins++;
    if (current) holders.delete(comparable(current.content));
    holders.set(key, id);
    taken.set(id, { ...(overPinned ? withPin(imported, false) : imported), content: content.right });
  }

  const fresh = [...taken.values()].filter(({ id }) => !before.has(id));
  const merged = [...fresh, ...live.map((memory) => taken.get(memory.id) ?? memory)];
  const dropped = new Set(overflow(merged, live.length, fresh.length).map(({ id }) => id));
  const added = fresh.filter(({ id }) => !dropped.has(id));
  const evicted = added.length > 0 ? live.filter(({ id }) => dropped.has(id)) : [];
  return {
    added,
    updated: [...taken.values()].filter(({ id }) => before.has(id) && !(added.length > 0 && dropped.has(id))),
    evicted,
    refused,
    unchanged: incoming.length - taken.size - refused.length,
    leftOut: fresh.filter(({ id }) => dropped.has(id)),
    unpinned,
  };
};

export interface ImportOptions {
  readonly allowSecret?: boolean | undefined;
  /** What messages call the data, such as its file's path. */
  readonly name?: string | undefined;
}

const noRoom = `A pool holds ${limits.memories} memories, and this one is older than them all.`;

interface ImportRead {
  readonly memories: ReadonlyArray<Memory>;
  readonly skipped: Imported["refused"];
}

/** An entry needs only its `content`. One with no date has the timestamp "". */
const readImport = Effect.fnUntraced(function* (
  name: string,
  text: string,
): Effect.fn.Return<ImportRead, never, Markdown> {
  const markdown = yield* Markdown;
  const oldFile = /^\s*\[/.test(text) ? undefined : yield* markdown.parseOldFile(text);
  if (oldFile) {
    const bad = oldFile.problems.filter(({ kind }) => kind !== "conflict");
    return {
      memories: oldFile.memories.map((memory) =>
        toMillis(memory.timestamp) === 0 ? { ...memory, timestamp: "" } : memory,
      ),
      skipped: bad.map(({ line, message }) => ({ id: `line ${line}`, reason: message })),
    };
  }
  const hasContent = (entry: unknown): entry is Fields => hasText(entry, "content");
  const complete = ({ sourceSessionId, ...entry }: Fields): Memory => {
    const content = textOf(entry.content);
    const category = textOf(entry.category);
    return {
      ...entry,
      ...(sourceSessionId != null && { sourceSessionId }),
      id: textOf(entry.id) || derivedId(content),
      content,
      category: knownCategory(category) ?? (category || inferCategory(content)),
      timestamp: textOf(entry.timestamp),
    };
  };
  const entries = parseJsonc(text);
  if (!Array.isArray(entries)) {
    const memories = salvage(text, hasContent).map(complete);
    const reason = `It is not a whole JSON array, so there may be more than the ${counted(memories.length)} recovered.`;
    return { memories, skipped: [{ id: name, reason }] };
  }
  return {
    memories: entries.filter(hasContent).map(complete),
    skipped: entries.flatMap((entry, at) =>
      hasContent(entry) ? [] : [{ id: `entry ${at + 1}`, reason: 'It has no "content".' }],
    ),
  };
});

export const importInto = Effect.fn("importMemories")(function* (
  pool: Pool,
  data: string | Uint8Array,
  { allowSecret = false, name = "the import" }: ImportOptions = {},
): Effect.fn.Return<Imported, MemoryError, Writing> {
  const budget = (yield* requireEnabled).budget.value;
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  const text = yield* checkDepth(name, decodeLossily(bytes));
  // A file that was cut off in the middle of a character is only damaged.
  if (decodeText(bytes) === undefined && /[\0\ufffd]./s.test(text)) return yield* notUtf8(name);
  const now = yield* Clock.currentTimeMillis;
  const { memories, skipped } = yield* readImport(name, text);
  // An empty file is what a failed export leaves. An export of nothing is "[]".
  if (memories.length === 0 && !/^\s*\[\s*\]\s*$/.test(text) && skipped.every(({ id }) => id === name)) {
    const reason = "it holds no memories. Give a JSON export or a pool's file; for Markdown notes, use propose --from.";
    return yield* new FileUnreadable({ path: name, reason });
  }
  const { commandPrefix } = yield* Input;

  const trash = yield* Effect.orElseSucceed(pool.store.deleted, () => []);
  return yield* updatePool(pool, (live): Decided<Imported> => {
    // An entry with no date is no later than its copy here, so importing it again undoes no change.
    const dates = new Map(live.map(({ id, timestamp }) => [id, timestamp]));
    const dated = memories.map((memory) => ({
      ...memory,
      timestamp: memory.timestamp || (dates.get(memory.id) ?? new Date(now).toISOString()),
    }));
    const { leftOut, unpinned, ...result } = merge(live, dated, { allowSecret, now, trash });
    const put = [...result.added, ...result.updated];
    return Effect.succeed({
      outcome: {
        _tag: "Imported",
        ...result,
        refused: [...skipped, ...result.refused, ...leftOut.map(({ id }) => ({ id, reason: noRoom }))],
      },
      ...(put.length > 0 ? { change: { put, remove: result.evicted, removedAs: "evicted" } } : {}),
      warnings: [
        ...evictionWarnings(result.evicted, commandPrefix, shortIds(live)),
        ...(unpinned === 0 ? [] : [`At most ${limits.pins} memories can be pinned, so ${unpinned} came in unpinned.`]),
        ...pinWarnings([...new Map([...live, ...put].map((memory) => [memory.id, memory])).values()], budget),
      ],
    });
  });
});

/** Merges a JSON export, another pool's file, or a JSON Lines file of an earlier release. */
export const importMemories = (
  data: string | Uint8Array,
  options: ImportOptions = {},
): Effect.Effect<Imported, MemoryError, Writing> =>
  Effect.flatMap(poolOf("project"), (pool) => importInto(pool, data, options));
