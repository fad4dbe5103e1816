import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { FileUnreadable, type MemoryError } from "../../schema/errors.js";
import { shortIds } from "../../schema/memory/ids.js";
import { limits } from "../../schema/memory/memory.js";
import { parseStore } from "../../schema/memory/store-file.js";
import type { Imported } from "../../schema/outcomes.js";
import { decodeLossily, decodeText, notUtf8 } from "../../schema/text/encoding.js";
import { checkDepth } from "../../schema/text/lenient-json.js";
import { counted } from "../../schema/text/text.js";
import type { Writing } from "../../services/capabilities.js";
import { CommandPrefix } from "../../services/Input.js";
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
    const markdown = yield* Markdown;
    const oldFile = /^\s*\[/.test(text) ? undefined : yield* markdown.parseOldFile(text);
    const { memories, damage } = oldFile ? { ...oldFile, damage: undefined } : parseStore(bytes);
    const badLines = (oldFile?.problems ?? [])
      .filter(({ kind }) => kind !== "conflict")
      .map(({ line, message }) => ({ id: `line${line}`, reason: message }));
    // An empty file is what a failed export leaves. An export of nothing is "[]".
    if (memories.length === 0 && (damage !== undefined || text.trim() === "")) {
      const reason =
        "it holds no memories. Give a JSON export or a pool's file; for Markdown notes, use propose --from.";
      return yield* new FileUnreadable({ path: name, reason });
    }
    const commandPrefix = yield* CommandPrefix;

    const trash = yield* Effect.orElseSucceed(pool.store.deleted, () => []);
    const now = yield* Clock.currentTimeMillis;
    return yield* updatePool(pool, (live): Decided<Imported> => {
      const { leftOut, unpinned, ...result } = merge(live, memories, { allowSecret, now, trash });
      const put = [...result.added, ...result.updated];
      return Effect.succeed({
        outcome: { _tag: "Imported", ...result, refused: [...badLines, ...result.refused] },
        ...(put.length > 0 ? { change: { put, remove: result.evicted, removedAs: "evicted" } } : {}),
        warnings: [
          ...(damage === undefined ? [] : [`${name} ${damage}.`]),
          ...evictionWarnings(result.evicted, commandPrefix, shortIds(live)),
          ...(leftOut.length === 0
            ? []
            : [
                `A project holds ${limits.memories} memories, so the file's oldest ${counted(leftOut.length, "was", "were")} left out.`,
              ]),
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
