import * as Arr from "effect/Array";
import { inferCategory, knownCategory } from "../../schema/memory/categories.js";
import { detailsOf, pathsOf } from "../../schema/memory/details.js";
import { watchedFiles } from "../../schema/memory/staleness.js";
import type { Memory } from "../../schema/memory.js";
import { fenceLengthFor } from "../../schema/recall/block.js";
import { type Fields, textOf } from "../../schema/text/json.js";
import { printable } from "../../schema/text/text.js";
import type { LineRange } from "./blocks.js";
import { byteOrderMarkOf, cueKeys, entriesAsWritten, keyOfEntry, separateComments, splitLines } from "./comments.js";
import { readFrontMatter } from "./front-matter.js";
import { type Placement, type ReadRule, rulesIn } from "./parse.js";
import { type Rule, verbatimInfo } from "./rules.js";

// Writes memories as Markdown. Each text is read back before it is trusted, so the writer cannot disagree with the reader.

const commentValue = (value: string): string =>
  /^[^\s"'`,;\\{}<>](?:(?:[^\n",;\\{}<>]|\{[^\n";\\{}<>]*\})*[^\s",;\\{}<>])?$/.test(value.slice(0, 500))
    ? value
    : JSON.stringify(value).replaceAll(">", "\\u003e");

const entry = (key: string, values: ReadonlyArray<string>): string =>
  `${key}: ${values.map(commentValue).join(", ")}`.trimEnd();

/** A memory's cues as the values of our keys. */
const valuesOf = (memory: Fields): Readonly<Record<string, ReadonlyArray<string>>> => {
  const { paths, when, before, pinned, git } = detailsOf(memory);
  const checked = git ? watchedFiles(git).map(([path, hash]) => `${path}@${hash.slice(0, 8)}`) : [];
  const category = [knownCategory(textOf(memory.category)) ?? "project"];
  return { paths, when, before, category, pin: [String(pinned)], checked };
};

/** The entries for a memory's comment: each value that differs from the one that it would inherit without a comment. */
const entriesFor = (memory: Fields, inherited: Fields): ReadonlyArray<string> => {
  const defaults = valuesOf(inherited);
  return Object.entries(valuesOf(memory))
    .filter(([key, values]) => values.join("\n") !== defaults[key]?.join("\n"))
    .map(([key, values]) => entry(key, values));
};

const comment = (entries: ReadonlyArray<string>): string => `<!-- ${entries.join("; ")} -->`;

/** Adds a comment at the end of a rule's lines. After code or a quote it needs a line of its own. */
const withComment = (lines: ReadonlyArray<string>, entries: ReadonlyArray<string>): ReadonlyArray<string> => {
  const last = lines.at(-1) ?? "";
  if (entries.length === 0) return lines;
  const indent = /^\s*(?=`{3,}\s*$|~{3,}\s*$)/.exec(last)?.[0];
  return indent === undefined
    ? lines.with(-1, `${last} ${comment(entries)}`)
    : [...lines, `${indent}${comment(entries)}`];
};

const asItem = (text: string, marker: string): ReadonlyArray<string> =>
  text.split("\n").map((line, at) => (at === 0 ? marker + line : line && " ".repeat(marker.length) + line));

const asVerbatimItem = (text: string, marker: string): ReadonlyArray<string> => {
  const fence = "`".repeat(fenceLengthFor(text));
  return asItem(`${fence}${verbatimInfo}\n${text}\n${fence}`, marker);
};

const hasSameCues = (a: Fields, b: Fields): boolean => entriesFor(a, b).length === 0;

/** A memory for a new file. `extra` holds fields that we keep and do not read. */
export interface NewMemory {
  readonly memory: Memory;
  readonly extra?: Fields;
}

/** A field that has the name of one of our keys is renamed, so that it is not read as a cue. */
const extraEntry = (key: string, value: unknown): string =>
  entry(commentValue(cueKeys.includes(key.toLowerCase()) ? `old-${key}` : key), [
    textOf(value) || JSON.stringify(value),
  ]);

const linesOfNew = ({ memory, extra = {} }: NewMemory): ReadonlyArray<string> => {
  const content = printable(memory.content).trim();
  const entries = [
    ...entriesFor(memory, { category: inferCategory(content) }),
    ...Object.entries(extra).map(([key, value]) => extraEntry(key, value)),
  ];
  const plain = withComment(asItem(content, "- "), entries);
  // The item after it shows whether this one would become a lead-in, or leave a fence or a comment open.
  const markdown = [...plain, "- Next. <!-- -->"].join("\n");
  const [first, next] = rulesIn(markdown, { file: "" });
  const isFaithful =
    first?.memory.fields.content === content &&
    next?.memory.fields.content === "Next." &&
    next.rule.doubtfulLeadIn === undefined &&
    // Such a text would import a file, or open a comment that a later item closes.
    !/(?:^|\s)@[^\s./]*[./]|<!--/.test(content) &&
    (first.problem !== undefined || hasSameCues(first.memory.fields, memory));
  return isFaithful ? plain : withComment(asVerbatimItem(content, "- "), entries);
};

/** A file that holds these memories, one item each. */
export const toMarkdownFile = (memories: ReadonlyArray<NewMemory>): string =>
  memories.map((memory) => `${linesOfNew(memory).join("\n")}\n`).join("");

/** The lines of a rule, with the comment that follows it at once. */
const rangeOf = (lines: ReadonlyArray<string>, { from, to }: Rule): LineRange => {
  let end = to;
  while (/^\s*<!--(?:(?!-->).)*-->\s*$/s.test(lines[end] ?? "")) end++;
  return { from, to: end };
};

const isCueComment = (text: string): boolean => entriesAsWritten(text).some((one) => cueKeys.includes(keyOfEntry(one)));

/** The file without these memories' lines. "" if no text is left. */
export const withoutMemories = (markdown: string, place: Placement, ids: ReadonlySet<string>): string => {
  const lines = [...splitLines(markdown)];
  for (const { rule } of rulesIn(markdown, place).filter(({ memory }) => ids.has(memory.fields.id))) {
    const { from, to } = rangeOf(lines, rule);
    lines.fill("", from, to);
  }
  const rest = lines.filter(Boolean).map((line) => line.trimEnd());
  const body = separateComments(rest.slice(readFrontMatter(rest).length));
  const isEmpty = body.lines.join("").trim() === "" && body.comments.every(({ text }) => isCueComment(text));
  return isEmpty ? "" : byteOrderMarkOf(markdown) + lines.join("");
};

/** The ways to write a text in a rule's place, the plainest first. */
const renderingsOf = (text: string, { kind }: Rule, firstLine: string): ReadonlyArray<ReadonlyArray<string>> => {
  const marker = (kind === "item" && /^\s*(?:[-+*]|\d+[.)])\s/.exec(firstLine)?.[0]) || "- ";
  const plain = text.split("\n");
  if (kind === "row") {
    // A row is listed as "Header: cell; Header: cell".
    const cells = text.split("; ").map((cell) => cell.replace(/^[^:]*: /, "").replaceAll("|", "\\|"));
    return [[`| ${cells.join(" | ")} |`]];
  }
  const sameKind = kind === "item" ? [] : [kind === "quote" ? plain.map((line) => `> ${line}`) : plain];
  return [...sameKind, asItem(text, marker), plain, asVerbatimItem(text, marker)];
};

/**
 * The file with one memory's text or cues changed. Other keys and comments on its lines stay. Undefined if no way of
 * writing it reads back as that memory with all the others as they were.
 */
export const withMemory = (markdown: string, place: Placement, memory: Memory, text: string): string | undefined => {
  const before = rulesIn(markdown, place);
  const at = before.findIndex((one) => one.memory.fields.id === memory.id);
  const old = before[at];
  if (old === undefined) return undefined;
  const lines = splitLines(markdown);
  const { from, to } = rangeOf(lines, old.rule);
  const ending = /\r\n?|\n/.exec(markdown)?.[0] ?? "\n";
  const replace = (own: ReadonlyArray<string>): string =>
    [
      byteOrderMarkOf(markdown),
      ...lines.slice(0, from),
      own.join(ending),
      /[\r\n]*$/.exec(lines[to - 1] ?? "")?.[0],
      ...lines.slice(to),
    ].join("");

  const written = separateComments(lines.slice(from, to).map((line) => line.replace(/[\r\n]+$/, "")));
  const entries = written.comments.flatMap((one) => entriesAsWritten(one.text));
  const bare = Arr.dropWhile(written.lines.toReversed(), (line) => line.trim() === "").reverse();
  const kept = entries.filter((one) => !cueKeys.includes(keyOfEntry(one)));
  for (const own of text === old.rule.text ? [bare] : renderingsOf(text, old.rule, bare[0] ?? "")) {
    const inherited = rulesIn(replace(own), place)[at]?.memory.fields ?? {};
    const changed = replace(withComment(own, [...entriesFor(memory, inherited), ...kept]));
    const after = rulesIn(changed, place);
    const isRight = ({ rule, memory: { fields } }: ReadRule, nth: number): boolean =>
      nth === at
        ? rule.text === text && hasSameCues(fields, memory)
        : fields.content === before[nth]?.memory.fields.content &&
          pathsOf(fields).join() === pathsOf(before[nth].memory.fields).join();
    if (after.length === before.length && after.every(isRight)) return changed;
  }
  return undefined;
};
