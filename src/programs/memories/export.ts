import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { isRecord } from "effect/Predicate";
import type { ReadError, UnknownCategory } from "../../schema/errors.js";
import { byAge } from "../../schema/memory/changes.js";
import { isPrivate } from "../../schema/memory/details.js";
import { shortIds } from "../../schema/memory/ids.js";
import { sourceOf } from "../../schema/memory/markdown.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { type Memory, withoutDisplay } from "../../schema/memory.js";
import { fieldsOf, textOf } from "../../schema/text/json.js";
import { findSecret } from "../../schema/text/secrets.js";
import { compareText, counted, oneLine, printableJson } from "../../schema/text/text.js";
import type { Reading } from "../../services/capabilities.js";
import { Markdown } from "../../services/Markdown.js";
import { Notifier } from "../../services/Notifier.js";
import type { Pool } from "../../services/Pools.js";
import { poolOf, visibleMemories } from "./pools.js";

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
const toJsonExport = (memories: ReadonlyArray<Memory>): string =>
  printableJson(
    inOrder(memories).map(({ id, content, category, timestamp, ...rest }) => ({
      id,
      content,
      category,
      timestamp,
      ...fieldsOf(withSortedKeys(rest)),
    })),
  );

export const exportPool = Effect.fn("exportMemories")(function* (
  pool: Pool,
  format: "json" | "markdown",
): Effect.fn.Return<string, ReadError | UnknownCategory, Reading> {
  const notifier = yield* Notifier;
  const markdown = yield* Markdown;
  const snapshot = yield* pool.store.read;
  yield* notifier.warn(snapshot.warnings);
  const [memories, leftOut] = Arr.partition(snapshot.memories.map(withoutDisplay), isPrivate);
  if (leftOut.length > 0)
    yield* notifier.warn([`Left out ${counted(leftOut.length, "private memory", "private memories")}.`]);
  const shortId = shortIds(memories);
  const secrets = memories.filter(({ content }) => findSecret(content) !== undefined);
  yield* notifier.warn(
    secrets.map(({ id }) => `Memory ${shortId(id)} seems to hold a credential. Check before you share this.`),
  );
  const inMarkdown = (yield* visibleMemories).memories.filter(
    (memory) => sourceOf(memory) && (poolKindOf(memory) === "global") === (pool.kind === "global"),
  );
  if (inMarkdown.length > 0) {
    const which = pool.kind === "global" ? "global" : "team";
    const why = `Left out ${counted(inMarkdown.length, `${which} memory`, `${which} memories`)}, already in files such as ${oneLine(textOf(inMarkdown[0]?.file))}.`;
    yield* notifier.warn([memories.length === 0 ? `The export is empty. ${why}` : why]);
  }
  return format === "markdown" ? (yield* markdown.format(inOrder(memories))).trimEnd() : toJsonExport(memories);
});

/** Stable JSON that `importMemories` reads back, or Markdown with cues, as a team keeps it. */
export const exportMemories = (
  format: "json" | "markdown" = "json",
): Effect.Effect<string, ReadError | UnknownCategory, Reading> =>
  Effect.flatMap(poolOf("project"), (pool) => exportPool(pool, format));
