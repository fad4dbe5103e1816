import { isRecord } from "effect/Predicate";
import { fieldsOf } from "../../schema/json.js";
import { isPinned, type Memory } from "../../schema/memory.js";
import { compareText, escapeMarkdown, oneLine, printableJson } from "../text/text.js";
import { byAge } from "./changes.js";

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

export const toMarkdownExport = (memories: ReadonlyArray<Memory>): string => {
  // Code spans are the writer's own. Everything else that Markdown would act on is escaped.
  const asText = (text: string): string =>
    oneLine(text).replace(/(`[^`]+`)|[^`]+|`/g, (part, code) => code ?? escapeMarkdown(part));
  const sections = [...new Set(memories.map(({ category }) => category))].sort().map((category) => {
    const items = inOrder(memories.filter((memory) => memory.category === category));
    return `## ${asText(category)}\n\n${items.map((memory) => `- ${asText(memory.content)}${isPinned(memory) ? " (pinned)" : ""}`).join("\n")}`;
  });
  return ["# Project memory", ...sections].join("\n\n");
};
