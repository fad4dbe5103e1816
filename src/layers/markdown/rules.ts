import * as Arr from "effect/Array";
import { forbids } from "../../schema/memory/data/change-words.js";
import type { LineRange, TopBlock } from "./blocks.js";
import { asLeadIn, boldDepth, type Heading, maxLeadInLength, type Passage } from "./passages.js";
import { commonEnglish, endsInColon, isSentence, pointsForward, qualifyingLabel } from "./sentences.js";

// Groups a file's passages into whole rules. docs/reference/markdown.md says what counts as one.

/** One whole rule of a Markdown file. */
export interface Rule extends LineRange {
  /** As it was typed, without its bullet, its comments and the line breaks that only wrap it. */
  readonly text: string;
  readonly kind: TopBlock["kind"];
  readonly headings: ReadonlyArray<Heading>;
  readonly leadIns: ReadonlyArray<string>;
  /** The heading of a section that is this one rule. */
  readonly title?: string;
  readonly doubtfulLeadIn?: string | undefined;
  readonly passages: ReadonlyArray<Passage>;
}

/** A top-level block, or one line of a paragraph that has a rule on each. */
interface Unit extends TopBlock {
  readonly passages: Arr.NonEmptyReadonlyArray<Passage>;
}

type Group = Arr.NonEmptyArray<Unit>;

const maxListLength = 600;
const maxSectionLength = 1200;

/** Opens an item that holds a text which Markdown would change. */
export const verbatimInfo = "memory";
const verbatimItem = new RegExp(`^(\`{3,})${verbatimInfo}\\n([^]*)\\n\\1$`);

const bullet = /^[ \t]{0,16}(?:(?:[-+*]|\d{1,9}[.)])(?:[ \t\u00a0]{1,4}|$)|[•‣◦・][ \t]?)/;

const lengthOf = (units: ReadonlyArray<Unit>): number =>
  units.reduce((sum, { passages }) => passages.reduce((inner, { text }) => inner + text.length, sum), 0);

const asUnit = (passages: Arr.NonEmptyReadonlyArray<Passage>): Unit => {
  const last = Arr.lastNonEmpty(passages);
  return { kind: passages[0].kind, from: passages[0].line, to: last.line + last.lineCount, passages };
};

/** A paragraph is cut at a bold heading inside it, and a long one also where nearly every line is a rule of its own. */
const unitsOf = (passages: Arr.NonEmptyReadonlyArray<Passage>): ReadonlyArray<Unit> => {
  const whole = { ...passages[0].top, passages };
  if (whole.kind !== "paragraph") return [whole];
  const isOneRuleALine = lengthOf([whole]) > maxListLength && passages.length * 3 > (whole.to - whole.from) * 2;
  return Arr.groupWith(passages, (a, b) => !isOneRuleALine && a.kind !== "heading" && b.kind !== "heading").map(asUnit);
};

const labelOf = ({ kind, text }: Passage): string =>
  kind === "code" ? "" : (/^([\p{L} ]{1,24})[:：](?: |$)/u.exec(text)?.[1]?.toLowerCase() ?? "");

const labelsOf = (units: ReadonlyArray<Unit>): ReadonlyArray<string> =>
  units.flatMap(({ passages }) => passages.map(labelOf)).filter(Boolean);

/**
 * Whether a short section of labelled lines is a single rule. It is if a label such as "Why" qualifies the rule, or if
 * another section has the same labels.
 */
const isOneRule = (units: ReadonlyArray<Unit>, repeatsLabels: boolean): boolean => {
  const labels = labelsOf(units);
  const prose = units.filter(({ kind }) => kind !== "code");
  return (
    lengthOf(units) <= maxSectionLength &&
    new Set(labels).size === labels.length &&
    prose.slice(1).every(({ kind, passages }) => kind !== "row" && labelOf(passages[0]) !== "") &&
    (labels.some((label) => qualifyingLabel.test(label)) || (labels.length > 1 && repeatsLabels))
  );
};

const endsInLeadIn = (unit: Unit): boolean =>
  unit.kind === "paragraph" && endsInColon(Arr.lastNonEmpty(unit.passages).text);

/** Code and a line such as "Why: ..." belong to the text before them. */
const withAttachments = (units: ReadonlyArray<Unit>): ReadonlyArray<Group> => {
  const groups: Array<Group> = [];
  for (const unit of units) {
    const last = groups.at(-1);
    const qualifies = unit.kind === "paragraph" && qualifyingLabel.test(labelOf(unit.passages[0]));
    if (last && last[0].kind !== "row" && (unit.kind === "code" || qualifies)) last.push(unit);
    else groups.push([unit]);
  }
  return groups;
};

/** Joins a paragraph that ends in a colon to the short list, quote or paragraph that it introduces. */
const withShortLists = (groups: ReadonlyArray<Group>): ReadonlyArray<Group> => {
  const joined: Array<Group> = [];
  let next = 0;
  for (const [at, group] of groups.entries()) {
    if (at < next) continue;
    next = at + 1;
    const first = groups[next]?.[0];
    if (first && first.kind !== "row" && !endsInLeadIn(first) && endsInLeadIn(Arr.lastNonEmpty(group))) {
      let end = next + 1;
      while (first.kind === "item" && groups[end]?.[0].kind === "item") end++;
      if (lengthOf(groups.slice(next, end).flat()) <= maxListLength) next = end;
    }
    joined.push([...group, ...groups.slice(at + 1, next).flat()]);
  }
  return joined;
};

/** The parser would drop a cell's text after a "|" in a code span. */
const cellsOf = (row: string): ReadonlyArray<string> =>
  (`${row.trim().replace(/^\|/, "")}|`.match(/(?:`[^`]{0,200}`|\\.|[^|])*\|/g) ?? []).map((cell) =>
    cell.slice(0, -1).replaceAll("\\|", "|").trim(),
  );

const textOfUnit = (lines: ReadonlyArray<string>, unit: Unit, isAlone: boolean): string => {
  const { kind, from, to, headerLine = from, passages } = unit;
  const [first = "", ...rest] = lines.slice(from, to);
  if (kind === "row") {
    const header = from === headerLine ? [] : cellsOf(lines[headerLine]?.slice(0, maxSectionLength) ?? "");
    return cellsOf(first)
      .flatMap((cell, column) => (cell ? [[header[column], cell].filter(Boolean).join(": ")] : []))
      .join("; ");
  }
  const marker = isAlone && kind === "item" ? (bullet.exec(first)?.[0] ?? "") : "";
  const margin = new RegExp(kind === "quote" ? "^ {0,3}> ?(?:\\[!\\w+\\] ?)?" : `^ {0,${marker.length}}`);
  const wrapped = new Set(
    passages.flatMap(({ line, lineCount }) => Array.from({ length: lineCount - 1 }, (_, at) => line + at + 1)),
  );
  return [first.slice(marker.length), ...rest]
    .map((line) => line.replace(margin, ""))
    .reduce((text, line, at) => (wrapped.has(from + at) ? `${text} ${line.trim()}` : `${text}\n${line}`))
    .trim();
};

/** A plain English sentence above a list is a rule of its own. Any other line may change what the items mean. */
const mayGovern = (leadIn: string): boolean =>
  !isSentence(leadIn) || forbids.test(leadIn) || pointsForward.test(leadIn) || !commonEnglish.test(leadIn);

const ruleOf = (lines: ReadonlyArray<string>, group: Group): Rule => {
  const [{ kind, from, passages }] = group;
  const { headings, leadIns, doubtfulLeadIn } = passages[0];
  const text = group.map((unit, at) => textOfUnit(lines, unit, at === 0)).join("\n");
  return {
    ...{ kind, from, to: Arr.lastNonEmpty(group).to, headings, doubtfulLeadIn },
    text: verbatimItem.exec(text)?.[2] ?? text,
    leadIns: leadIns.filter(mayGovern),
    passages: group.flatMap((unit) => unit.passages),
  };
};

/** A link's definition, a badge or link by reference, a tag that only lays out, an address, and an import. */
const pointer = new RegExp(
  [
    /\[[^[\]]{1,80}\]: (?:\S+$|(?=\S{0,200}[/.#]\w)\S+)/,
    /!?\[(?:[^[\]]|\[[^[\]]{0,200}\]){0,200}\]\[[^[\]]{0,80}\]/,
    /<\/?(?:a|img|source|picture)\b[^<>]{0,500}>/,
    /https?:\/\/\S+/,
    /(?<!\S)@\S+/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** False for badges, bare links and imports. */
const saysSomething = ({ passages }: Rule): boolean =>
  passages.some(({ kind, unlinked }) => kind === "code" || /[\p{L}\p{N}]/u.test(unlinked.replace(pointer, "")));

/** A line that only introduces the next rule, and is repeated whole in that rule's prefix, need not be a rule too. */
const isCarried = (rule: Rule, next: Rule | undefined): boolean => {
  const [only, ...others] = rule.passages;
  if (only === undefined || others.length > 0 || next === undefined) return false;
  if (only.kind === "heading") return next.headings.some(({ line }) => line === only.line);
  // A lead-in leaves out the text of an image.
  if (only.source.includes("![")) return false;
  const introduces = !isSentence(only.text) || pointsForward.test(only.text);
  return introduces && only.text.length <= maxLeadInLength && next.leadIns.includes(asLeadIn(only.text));
};

const sectionOf = ({ passages }: Unit): number | undefined => passages[0].headings.at(-1)?.line;

/** The rules of Markdown whose front matter and comments have been blanked. */
export const rulesOf = (lines: ReadonlyArray<string>, passages: ReadonlyArray<Passage>): ReadonlyArray<Rule> => {
  if (!Arr.isNonEmptyReadonlyArray(passages)) return [];
  const [firstUnit, ...units] = Arr.groupWith(passages, (a, b) => a.top === b.top).flatMap(unitsOf);
  const sections = firstUnit
    ? Arr.groupWith([firstUnit, ...units], (a, b) => sectionOf(a) === sectionOf(b) && b.kind !== "heading")
    : [];
  const bodyOf = (section: ReadonlyArray<Unit>): Array<Unit> => section.filter(({ kind }) => kind !== "heading");
  const byLabels = Arr.groupBy(sections, (section) => `#${labelsOf(bodyOf(section))}`);
  const rules = sections.flatMap((section): ReadonlyArray<Rule> => {
    const heading = section[0].passages[0].headings.at(-1);
    const body = bodyOf(section);
    // A bold line with nothing under it is a rule, and no heading.
    if (!Arr.isNonEmptyArray(body)) {
      const rule = ruleOf(lines, section);
      return heading?.depth === boldDepth ? [{ ...rule, headings: rule.headings.slice(0, -1) }] : [];
    }
    if (heading === undefined || !isOneRule(body, (byLabels[`#${labelsOf(body)}`]?.length ?? 0) > 1))
      return withShortLists(withAttachments(body)).map((group) => ruleOf(lines, group));
    const text = body.map((unit) => textOfUnit(lines, unit, body.length === 1)).join("\n");
    return [{ ...ruleOf(lines, body), text, title: heading.text }];
  });
  return rules.filter(saysSomething).filter((rule, at, all) => !isCarried(rule, all[at + 1]));
};
