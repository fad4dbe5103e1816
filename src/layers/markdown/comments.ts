import { parseJson, textOf } from "../../schema/text/json.js";

// Finds what is not Markdown text: HTML comments, the cues in them, and git's conflict markers. Line numbers are kept.

export const byteOrderMarkOf = (text: string): string => (text.startsWith("\ufeff") ? "\ufeff" : "");

/** Each line with its own ending. A byte order mark is part of none. */
export const splitLines = (text: string): ReadonlyArray<string> =>
  text.slice(byteOrderMarkOf(text).length).match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];

export interface Comment {
  /** Counted from 0. */
  readonly line: number;
  /** What stands between `<!--` and `-->`. */
  readonly text: string;
}

const fenceLine = /^([\s>]{0,40}(?:(?:[-*+]|\d{1,9}[.)])\s{1,4})?)(`{3,}(?!.*`)|~{3,})(.*)/s;

/** Gives a function that takes each line in turn, and says whether it belongs to a fenced code block. */
const fenceTracker = (): ((line: string) => boolean) => {
  let open: { readonly fence: string; readonly isNested: boolean } | undefined;
  return (line) => {
    const [, lead = "", fence = "", rest = ""] = fenceLine.exec(line) ?? [];
    if (open && fence.startsWith(open.fence) && /^[\s>]*$/.test(lead + rest)) {
      open = undefined;
      return true;
    }
    // A fence in an item ends with that item.
    if (open?.isNested && /^[^\s>]/.test(line)) open = undefined;
    if (open === undefined && fence !== "") open = { fence, isNested: lead.trim() !== "" || lead.length > 1 };
    return open !== undefined;
  };
};

/** Takes the comments out of the lines. Code keeps its own, and a comment that never closes is text. */
export const separateComments = (
  original: ReadonlyArray<string>,
): { readonly lines: ReadonlyArray<string>; readonly comments: ReadonlyArray<Comment> } => {
  const lines = [...original];
  const comments: Array<Comment> = [];
  const isFenced = fenceTracker();
  const lastCloser = lines.findLastIndex((line) => line.includes("-->"));
  // Where the last search for a closer gave up, so that no line is searched twice.
  let searchedTo = 0;
  for (let at = 0; at <= lastCloser; at++) {
    const line = lines[at] ?? "";
    if (isFenced(line) || !line.includes("<!--")) continue;
    const rest = line.replace(/(`[^`]{0,500}`)|[ \t]?<!--(.*?)(-->|$)/gs, (found, _code, text, closer) => {
      if (closer) comments.push({ line: at, text });
      return closer ? "" : found;
    });
    lines[at] = rest;
    const opening = rest.replace(/`[^`]{0,500}`/g, (code) => "`".repeat(code.length)).indexOf("<!--");
    if (opening < 0) continue;
    // A comment that opens after text cannot reach past its paragraph.
    const isInline = rest.slice(0, opening).trim() !== "";
    let end = isInline ? Math.max(at + 1, searchedTo) : at + 1;
    while (
      end <= lastCloser &&
      !lines[end]?.includes("-->") &&
      !(isInline && /^\s*(?:$|[-*+] )/.test(lines[end] ?? ""))
    )
      end++;
    const closing = lines[end]?.indexOf("-->") ?? -1;
    if (closing < 0) {
      searchedTo = end;
      continue;
    }
    const inside = [rest.slice(opening + 4), ...lines.slice(at + 1, end), lines[end]?.slice(0, closing)];
    comments.push({ line: at, text: inside.join("\n") });
    lines[end] = lines[end]?.slice(closing + 3) ?? "";
    lines.fill("", at + 1, end)[at] = rest.slice(0, opening).trimEnd();
    at = end - 1;
  }
  return { lines, comments };
};

/** Blanks git's conflict markers and the common ancestor's lines, so that both sides are read. */
export const withoutConflictMarkers = (
  original: ReadonlyArray<string>,
): { readonly lines: ReadonlyArray<string>; readonly conflicts: ReadonlyArray<number> } => {
  const conflicts: Array<number> = [];
  const isFenced = fenceTracker();
  let side: "none" | "ours" | "base" | "theirs" = "none";
  const lines = original.map((line, at) => {
    const sign = /^(?:<{7}|\|{7}|>{7})(?: |$)|^={7}$/.test(line) ? line.charAt(0) : "";
    // Markers in a code block are an example, and a row of "=" outside a conflict underlines a heading.
    if (side === "none" && (isFenced(line) || sign !== "<")) return line;
    if (sign === "<") conflicts.push(at);
    if (sign !== "") side = sign === "<" ? "ours" : sign === "|" ? "base" : sign === "=" ? "theirs" : "none";
    return sign !== "" || side === "base" ? "" : line;
  });
  return { lines, conflicts };
};

/** The keys that we read in a comment or in the front matter. */
export const cueKeys: ReadonlyArray<string> = ["paths", "when", "before", "category", "pin", "checked"];

/** One `key: value, value` of a comment or of the front matter. */
export interface CueEntry {
  readonly key: string;
  readonly values: ReadonlyArray<string>;
  readonly line: number;
}

/** Splits at any of the separators, except inside JSON quotes or a glob's braces. */
export const splitOutsideGroups = (text: string, separators: string): ReadonlyArray<string> => {
  const parts = [""];
  let depth = 0;
  for (const token of text.match(/(?<=^|[\s:,])"(?:[^"\\]|\\.){0,20000}"|./gs) ?? []) {
    depth = token === ";" ? 0 : Math.max(0, depth + Number(token === "{") - Number(token === "}"));
    if (depth === 0 && separators.includes(token)) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
};

const unquoted = (value: string): string => textOf(parseJson(value)) || value.replace(/^(["'`])(.*)\1$/s, "$2");

/** A comment's entries, each as it was written. */
export const entriesAsWritten = (comment: string): ReadonlyArray<string> => splitOutsideGroups(comment, ";\n");

/** The key of an entry. "" for prose. Only `pin` needs no value. */
export const keyOfEntry = (entry: string): string => /^[\w-]+(?=\s?:)|^pin$/i.exec(entry)?.[0].toLowerCase() ?? "";

export const entriesOfComment = ({ text, line }: Comment): ReadonlyArray<CueEntry> =>
  entriesAsWritten(text).map((entry) => ({
    key: keyOfEntry(entry),
    values: splitOutsideGroups(entry.replace(/^[^:]*:?/, ""), ",").map(unquoted),
    line,
  }));
