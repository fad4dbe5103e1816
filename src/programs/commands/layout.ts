import { escapeMarkdown, printable } from "../../schema/text/text.js";
import type { Item, Report } from "./reports.js";

/** One line an item, so that a pipe can filter it. Its notes follow, indented. */
export const plainRow = (row: string | Item): string =>
  typeof row === "string"
    ? printable(row)
    : [`${row.label}  [${row.tags.join(", ")}]  ${row.text}`, ...row.notes].map(printable).join("\n    ");

export const toPlainText = ({ rows, warnings }: Report): string => [...rows, ...warnings].map(plainRow).join("\n");

const escaped = (text: string): string => escapeMarkdown(printable(text)).replaceAll("\n", "  \n");

const markdownRow = (row: string | Item): string =>
  typeof row === "string"
    ? `\n${escaped(row)}\n`
    : [
        `- **${escaped(row.label)}** (${escaped(row.tags.join(", "))}) ${escaped(row.text)}`,
        ...row.notes.map(escaped),
      ].join("\n  - ");

export const toMarkdown = ({ rows, warnings }: Report): string =>
  [...rows, ...warnings].map(markdownRow).join("\n").replaceAll("\n\n\n", "\n\n").trim();

const pageLimits = { rows: 50, length: 8000 } as const;

/** Splits rows into pages that fit a small model's context. An oversized row gets a page to itself. */
export const pagesOf = (rows: ReadonlyArray<string>): ReadonlyArray<ReadonlyArray<string>> => {
  const pages: Array<Array<string>> = [];
  for (const row of rows) {
    const last = pages.at(-1);
    if (last && last.length < pageLimits.rows && last.join().length + row.length <= pageLimits.length) last.push(row);
    else pages.push([row]);
  }
  return pages;
};
