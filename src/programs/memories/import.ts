import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { FileUnreadable, type MemoryError } from "../../schema/errors.js";
import { inferCategory, knownCategory } from "../../schema/memory/categories.js";
import { derivedId, shortIds } from "../../schema/memory/ids.js";
import { limits, type Memory } from "../../schema/memory/memory.js";
import { toMillis } from "../../schema/memory/versions.js";
import type { Imported } from "../../schema/outcomes.js";
import { decodeLossily, decodeText, notUtf8 } from "../../schema/text/encoding.js";
import { type Fields, hasText, textOf } from "../../schema/text/json.js";
import { checkDepth, parseLenient, salvage } from "../../schema/text/lenient-json.js";
import { counted } from "../../schema/text/text.js";
import type { Writing } from "../../services/capabilities.js";
import { Input } from "../../services/Input.js";
import { Markdown } from "../../services/Markdown.js";
import type { Decided } from "../../services/MemoryStore.js";
import type { Pool } from "../../services/Pools.js";
import { requireEnabled } from "../recall/settings.js";
import { merge } from "./merge.js";
import { poolOf, updatePool } from "./pools.js";
import { evictionWarnings, pinWarnings } from "./warnings.js";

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
  const entries = parseLenient(text);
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

export const importInto = (
  pool: Pool,
  data: string | Uint8Array,
  { allowSecret = false, name = "the import" }: ImportOptions = {},
): Effect.Effect<Imported, MemoryError, Writing> =>
  Effect.gen(function* () {
    const budget = (yield* requireEnabled).budget.value;
    const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
    const text = yield* checkDepth(name, decodeLossily(bytes));
    // A file that was cut off in the middle of a character is only damaged.
    if (decodeText(bytes) === undefined && /[\0\ufffd]./s.test(text)) return yield* notUtf8(name);
    const now = yield* Clock.currentTimeMillis;
    const { memories, skipped } = yield* readImport(name, text);
    // An empty file is what a failed export leaves. An export of nothing is "[]".
    if (memories.length === 0 && !/^\s*\[\s*\]\s*$/.test(text) && skipped.every(({ id }) => id === name)) {
      const reason =
        "it holds no memories. Give a JSON export or a pool's file; for Markdown notes, use propose --from.";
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
          ...(unpinned === 0
            ? []
            : [`At most ${limits.pins} memories can be pinned, so ${unpinned} came in unpinned.`]),
          ...pinWarnings([...new Map([...live, ...put].map((memory) => [memory.id, memory])).values()], budget),
        ],
      });
    });
  }).pipe(Effect.withSpan("importMemories"));

/** Merges a JSON export, another pool's file, or a JSON Lines file of an earlier release. */
export const importMemories = (
  data: string | Uint8Array,
  options: ImportOptions = {},
): Effect.Effect<Imported, MemoryError, Writing> =>
  Effect.flatMap(poolOf("project"), (pool) => importInto(pool, data, options));
