import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { isRecord } from "effect/Predicate";
import type { ReadError, UnknownCategory } from "../../schema/errors.js";
import { byAge } from "../../schema/memory/changes.js";
import { isPinned, isPrivate } from "../../schema/memory/details.js";
import { shortIds } from "../../schema/memory/ids.js";
import { type Memory, withoutDisplay } from "../../schema/memory/memory.js";
import { fieldsOf } from "../../schema/text/json.js";
import { findSecret } from "../../schema/text/secrets.js";
import { compareText, counted, escapeMarkdown, oneLine, printableJson } from "../../schema/text/text.js";
import type { Reading } from "../../services/capabilities.js";
import { Notifier } from "../../services/Notifier.js";
import type { Pool } from "../../services/Pools.js";
import { poolOf } from "./pools.js";

const withSortedKeys = (value: unknown): unknown =>
  isRecord(value)
    ? Object.fromEntries(
        Object.entries(value)
          .sort(([a], [b]) => compareText(a, b))
          .map(([key, inner]) => [key, withSortedKeys(inner)]),
      )
    : value;

const inOrder = (memories: ReadonlyArray<Memory>): ReadonlyArray<Memory> =>
  memories.toSorted((a, b) => byAge(a, b) || compareText(a.id, b.id));

/** The same memories give the same bytes, whatever order they were saved or merged in. */
export const toJsonExport = (memories: ReadonlyArray<Memory>): string =>
  printableJson(
    inOrder(memories).map(({ id, content, category, timestamp, ...rest }) => ({
      id,
      content,
      category,
      timestamp,
      ...fieldsOf(withSortedKeys(rest)),
    })),
  );

export const toMarkdownExport = (memories: ReadonlyArray<Memory>, title = "Project memory"): string => {
  // Code spans are kept as written. All other Markdown syntax is escaped.
  const asText = (text: string): string =>
    oneLine(text).replace(/(`[^`]+`)|[^`]+|`/g, (part, code) => code ?? escapeMarkdown(part));
  const sections = [...new Set(memories.map(({ category }) => category))].sort().map((category) => {
    const items = inOrder(memories.filter((memory) => memory.category === category));
    return `## ${asText(category)}\n\n${items.map((memory) => `- ${asText(memory.content)}${isPinned(memory) ? " (pinned)" : ""}`).join("\n")}`;
  });
  return [`# ${title}`, ...sections].join("\n\n");
};

export const exportPool = (
  pool: Pool,
  format: "json" | "markdown",
): Effect.Effect<string, ReadError | UnknownCategory, Reading> =>
  Effect.gen(function* () {
    const snapshot = yield* pool.store.read;
    yield* (yield* Notifier).warn(snapshot.warnings);
    const [memories, leftOut] = Arr.partition(snapshot.memories.map(withoutDisplay), isPrivate);
    if (leftOut.length > 0)
      yield* (yield* Notifier).warn([`Left out ${counted(leftOut.length, "private memory", "private memories")}.`]);
    const shortId = shortIds(memories);
    const secrets = memories.filter(({ content }) => findSecret(content) !== undefined);
    yield* (yield* Notifier).warn(
      secrets.map(({ id }) => `Memory ${shortId(id)} seems to hold a credential. Check before you share this.`),
    );
    if (format !== "markdown") return toJsonExport(memories);
    return toMarkdownExport(memories, pool.kind === "global" ? "Global memory" : undefined);
  }).pipe(Effect.withSpan("exportMemories"));

/** Stable JSON that `importMemories` reads back, or Markdown for people. */
export const exportMemories = (
  format: "json" | "markdown" = "json",
): Effect.Effect<string, ReadError | UnknownCategory, Reading> =>
  Effect.flatMap(poolOf("project"), (pool) => exportPool(pool, format));
