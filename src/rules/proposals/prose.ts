import { oneLine } from "../text/text.js";

// Read line by line, not with a Markdown lexer: those recurse on nested quotes and lists, and overflow the stack.

export interface Block {
  readonly kind: "heading" | "item" | "paragraph";
  readonly text: string;
  readonly indent: number;
}

const logLine =
  /^(?:\$ |[#%] |at \S+ \(|at \S+:\d|File "|Traceback|\[?\d{4}-\d\d-\d\d[T ]\d|\[?\d\d:\d\d:\d\d|\[?(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL|FAIL(?:ED)?|PASS)\b|npm (?:ERR|WARN|error)|[\w.]{0,80}(?:Error|Exception)(?:\[\w+\])?:|(?:error|warning|panic|fatal)(?:\[\w+\])?:|\S{1,200}:\d+:|diff --git|@@|\/\/|\/\*|-->)/;
const codeLine = /[{}]$|^[)\]}]|[)\]\d"'];$|^(?:import|export|const|let|def|func|return) .*[=(;"']/;

const withoutMarkup = (text: string): string =>
  oneLine(text)
    .replace(/\[([^[\]]{1,200})\]\([^()\s]{1,500}\)/g, "$1")
    .replace(/(`[^`]{0,200}`)|\*\*|(?<![\w*])\*([A-Za-z][^*`]{0,80})\*(?![\w*])/g, "$1$2")
    .replace(/^(?:\[[ x]\]|(?:\p{Extended_Pictographic}|\ufe0f|✓){1,4}) /u, "");

/** A line goes on with the one before it when that was wrapped in mid-sentence. */
const wasWrapped = (line: string): boolean => line.length > 55 && !/[.!?:。]["')*]{0,3}$/.test(line);

/** The prose of a Markdown text, without code, tables, quotes, comments, front matter and pasted logs. */
export const proseBlocks = (markdown: string): ReadonlyArray<Block> => {
  const blocks: Array<{ kind: Block["kind"]; indent: number; lines: Array<string> }> = [];
  let closer: ((line: string) => boolean) | undefined;
  let open: Array<string> | undefined;
  for (const raw of markdown.replace(/^---\r?\n(?:\w+:.*\r?\n){1,30}---/, "").split(/\r\n?|\n/)) {
    const line = raw.trim();
    const [marker = ""] = /^(?:[-*+•]|\d{1,3}[.)]|#{1,6})\s+/.exec(line) ?? [];
    const text = line.slice(marker.length);
    const [fence] = /^(?:`{3,}(?=[^`]*$)|~{3,})/.exec(text.slice(0, 1000)) ?? [];
    const indented = /^(?: {2}|\t)/.test(raw);
    const before = open;
    open = undefined;
    if (closer) closer = closer(line) ? undefined : closer;
    else if (fence) closer = (other) => other.startsWith(fence) && /^(?:`+|~+)$/.test(other);
    else if (line.startsWith("<!--")) closer = line.includes("-->") ? undefined : (other) => other.includes("-->");
    else if (
      text === "" ||
      /^[|><]|^[-=*_]{3}/.test(text.replace(/^\*\*/, "")) ||
      logLine.test(text) ||
      codeLine.test(text)
    )
      continue;
    else if (marker === "" && before && (indented || wasWrapped(before.at(-1) ?? ""))) {
      before.push(text);
      open = before;
    } else if (marker !== "" || !/^(?: {4}|\t)/.test(raw)) {
      const lines = [text];
      blocks.push({
        kind: marker === "" ? "paragraph" : marker.startsWith("#") ? "heading" : "item",
        indent: raw.search(/\S/),
        lines,
      });
      if (!marker.startsWith("#")) open = lines;
    }
  }
  return blocks.map(({ lines, ...block }) => ({ ...block, text: withoutMarkup(lines.join(" ")) }));
};

const sentenceEnd = /`[^`]{0,200}`|(?<!\b(?:e\.g|i\.e|vs|cf|approx|incl))[.!?]["')]?(?= )|[。！？]/g;

export const sentencesOf = (text: string): ReadonlyArray<string> => {
  const ends = Array.from(text.matchAll(sentenceEnd))
    .filter(([found]) => !found.startsWith("`"))
    .map(({ index, 0: found }) => index + found.length);
  return [...ends, text.length].map((end, at) => text.slice(ends[at - 1] ?? 0, end).trim()).filter(Boolean);
};

/** The sentences of each paragraph or list item. */
export const paragraphsOf = (markdown: string): ReadonlyArray<ReadonlyArray<string>> =>
  proseBlocks(markdown)
    .filter(({ kind }) => kind !== "heading")
    .map(({ text }) => sentencesOf(text));
