import type { StateBlock, Token } from "markdown-it";
import MarkdownIt from "markdown-it";
import { oneLine, printable, truncate } from "../../schema/text/text.js";
import { separateComments } from "./comments.js";

/** One block of Markdown, before its inline markup is parsed. */
export interface Block {
  readonly kind: "heading" | "item" | "paragraph" | "row" | "code";
  readonly source: string;
  /** A heading's level. For the others, the number of lists around them. */
  readonly depth: number;
  readonly isQuoted: boolean;
  /** An item's indentation and bullet, without any number. It tells whether two items could share a list. */
  readonly marker?: string | undefined;
  /** The line on which it starts, counted from 0. */
  readonly line: number;
  /** The top-level item, quote, paragraph, code block or row that holds it. */
  readonly top: TopBlock;
}

/** Lines of a file, counted from 0. `to` is the first line after them. */
export interface LineRange {
  readonly from: number;
  readonly to: number;
}

export interface TopBlock extends LineRange {
  readonly kind: Block["kind"] | "quote";
  /** For a row: the line of its table's header. */
  readonly headerLine?: number;
}

/** The parser's nesting level from which `readDeepBlock` takes over. A list takes two levels. */
const deepLevel = 24;
const itemMarker = /^[ \t]*(?:[-+*]|\d{1,9}[.)])[ \t]/;

// Tags, stars and backslashes stay as typed: to a developer they are more often code than markup.
const parser = new MarkdownIt({ maxNesting: deepLevel + 2 }).disable([
  "emphasis",
  "strikethrough",
  "escape",
  "entity",
  "reference",
]);

/** At `maxNesting` the parser skips the rest of the file, so a deeper item is read here, without recursion. */
const readDeepBlock = (state: StateBlock, start: number, limit: number): boolean => {
  if (state.level < deepLevel) return false;
  const lineAt = (line: number): string => state.getLines(line, line + 1, state.blkIndent, false);
  const continuesAt = (line: number): boolean =>
    !state.isEmpty(line) && (state.sCount[line] ?? 0) >= state.blkIndent && !itemMarker.test(lineAt(line));
  state.line = start + 1;
  while (state.line < limit && continuesAt(state.line)) state.line++;
  state.push("deep", "", 0).content = state.getLines(start, state.line, state.blkIndent, false);
  return true;
};
parser.block.ruler.before("table", "deep", readDeepBlock);

const layoutTags =
  /<\/?(?:details|div|p|center|picture|source|br|hr|h[1-6]|a(?= href)|\/a|img)(?:\s[^<>]{0,500})?\/?>/g;

/** Stands in for the ">" of ">= 90%" and ">5 MB" while blocks are parsed, so that it opens no quote. */
const greaterThanPlaceholder = "\u0001";

/** A bold line or a label straight after an item, which Markdown would take for more of that item's text. */
const labelAfterItem =
  /^((?:[-+*]|\d{1,9}[.)])?[ \t].*\n)(?=(?:[^\w\s*+>-]{0,3} ?(?:\*\*|__)[^*_\n]{1,80}(?:\*\*|__)[:：]?|(?!\p{Ll})\p{L}.{0,80}[:：]) *\n+(?:[-+*] |\d{1,9}[.)] |\*\*|#))/gmu;

/** Stands for a line break that the file lacks, so that each block can be traced to its line in the file. */
const addedBreak = "\u0002";

/** Removes comments and layout tags. A tag alone on a line becomes a paragraph, to open or close a section. */
const preprocess = (markdown: string): string =>
  separateComments(printable(markdown).replaceAll("\u00a0", " ").split("\n"))
    .lines.join("\n")
    .replace(/^([ \t]{0,16})[•‣◦・][ \t]?/gm, "$1- ")
    .replace(
      /^[ \t]{0,16}<summary>(.{1,200})<\/summary>/gm,
      (_, label) => `${addedBreak}**${label.replace(/<\/?\w+>|\*\*/g, "")}**${addedBreak}`,
    )
    .replace(/^ {0,3}<.{0,2000}> *$/gm, (line) => line.replace(layoutTags, ""))
    .replace(labelAfterItem, `$1${addedBreak}`)
    .replace(/>(?=[=\d])/g, greaterThanPlaceholder)
    .replace(/^<\/?[\w-]{1,60}> *$/gm, `${addedBreak}$&${addedBreak}`);

const topKinds: Readonly<Record<string, TopBlock["kind"]>> = {
  list_item_open: "item",
  blockquote_open: "quote",
  paragraph_open: "paragraph",
  heading_open: "heading",
  fence: "code",
  code_block: "code",
  tr_open: "row",
};

export const blocksOf = (markdown: string): ReadonlyArray<Block> => {
  const tokens: Array<Token> = [];
  const parts = preprocess(markdown)
    .split("\n")
    .map((line) => line.split(addedBreak));
  const lines = parts.flat();
  const lineInFile = parts.flatMap((split, at) => split.map(() => at));
  parser.block.parse(lines.join("\n"), parser, {}, tokens);
  const blocks: Array<Block> = [];
  const openTags = new Map<string, number>();
  let header: ReadonlyArray<string> = [];
  let cells: Array<string> = [];
  let top: TopBlock = { kind: "paragraph", from: 0, to: 0 };
  let headerLine = 0;
  for (const [at, { type, tag, nesting, content, map }] of tokens.entries()) {
    const line = lineInFile[map?.[0] ?? -1] ?? top.from;
    const topKind = openTags.get("li") || openTags.get("blockquote") ? undefined : topKinds[type];
    if (type === "table_open") headerLine = line;
    if (topKind && map) {
      let last = map[1] - 1;
      while (last > map[0] && lines[last]?.trim() === "") last--;
      top = { kind: topKind, from: line, to: (lineInFile[last] ?? line) + 1, headerLine };
    }
    openTags.set(tag, (openTags.get(tag) ?? 0) + nesting);
    const add = (kind: Block["kind"], source: string, depth = openTags.get("li") ?? 0): unknown =>
      blocks.push({
        kind,
        source: source.replaceAll(greaterThanPlaceholder, ">"),
        depth,
        line,
        top,
        isQuoted: Boolean(openTags.get("blockquote")),
        marker: kind === "item" ? itemMarker.exec(lines[map?.[0] ?? -1] ?? "")?.[0].replace(/\d/g, "") : undefined,
      });
    const parent = tokens[at - 1];
    if (type === "fence" || type === "code_block") add("code", content.trim());
    else if (type === "deep") {
      // Depths are only compared, so columns of indentation can stand in for lists.
      const [marker = ""] = itemMarker.exec(content) ?? [];
      const depth = (openTags.get("li") ?? 0) + (marker.length || content.search(/\S|$/));
      add(marker || parent?.type === "list_item_open" ? "item" : "paragraph", content.slice(marker.length), depth);
    } else if (type === "tr_close") {
      const named = cells.flatMap((cell, column) => (cell ? [header[column], cell].filter(Boolean).join(": ") : []));
      if (openTags.get("thead")) header = cells.map((cell) => truncate(cell, 80));
      else add("row", named.join("; "));
      // With no row under it, a header is all that the table says.
      if (tokens[at + 1]?.type === "thead_close" && tokens[at + 2]?.type === "table_close")
        add("row", cells.join("; "));
      cells = [];
    } else if (type !== "inline") continue;
    else if (openTags.get("tr")) cells.push(content);
    else if (parent?.type === "heading_open") add("heading", content, Number(parent.tag.slice(1)));
    else add(tokens[at - 2]?.type === "list_item_open" ? "item" : "paragraph", content);
  }
  return blocks;
};

/** Stars are emphasis only around whole words, which leaves globs, powers and Python's arguments alone. */
const emphasis = /(`[^`]{0,200}`)|(?<![\w*/.])(\*{1,3})(?=[^\s*/.,)])(.{1,300}?)(?<=[^\s*/])\2(?![\w*/])/g;

export interface Inline {
  readonly text: string;
  /** The text outside links. */
  readonly unlinked: string;
}

export const inlineOf = (source: string): Inline => {
  const tokens: Array<Token> = [];
  parser.inline.parse(oneLine(source), parser, {}, tokens);
  const read = { text: "", unlinked: "" };
  let link: { readonly target: string; label: string } | undefined;
  for (const token of tokens) {
    const { type, markup, content } = token;
    const text = type === "code_inline" ? markup + content + markup : type === "text" ? content : "";
    read.text += text;
    if (type === "link_open") link = { target: String(token.attrGet("href")), label: "" };
    else if (link === undefined) read.unlinked += text;
    else if (type !== "link_close") link.label += text;
    else {
      if (!link.target.startsWith("#") && link.label !== "" && !link.label.includes(link.target.replace(/^\.\//, "")))
        read.text += ` (${link.target})`;
      link = undefined;
    }
  }
  // Strips emphasis and alert labels such as [!NOTE], but leaves code spans alone.
  const plain = read.text.replace(emphasis, "$1$3").replace(/^\[!\w+\]/, "");
  return { ...read, text: oneLine(plain) };
};
