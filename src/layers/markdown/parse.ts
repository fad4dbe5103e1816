import { unescape as decodeUrlPart } from "node:querystring";
import * as Arr from "effect/Array";
import * as Either from "effect/Either";
import { distance } from "fastest-levenshtein";
import { inferCategory, knownCategory } from "../../schema/memory/categories.js";
import { checkContent } from "../../schema/memory/content.js";
import { checkCues, cueFields, cuesOf } from "../../schema/memory/cues.js";
import { forbids } from "../../schema/memory/data/change-words.js";
import { isExclusion } from "../../schema/memory/globs.js";
import {
  conflictProblem,
  idText,
  isGeneralNotes,
  leftOut,
  markdownId,
  notUtf8Message,
  type ParsedMarkdown,
  secretProblem,
  textKeyOf,
} from "../../schema/memory/markdown.js";
import { noCommit } from "../../schema/memory/staleness.js";
import { type Citation, limits, type ParsedMemory } from "../../schema/memory.js";
import type { Problem } from "../../schema/outcomes.js";
import { type Draft, leadInWarning, proposalLimits } from "../../schema/proposals.js";
import { findSecret, preview } from "../../schema/text/secrets.js";
import { oneLine, printable, truncate } from "../../schema/text/text.js";
import {
  type CueEntry,
  cueKeys,
  entriesOfComment,
  separateComments,
  splitLines,
  withoutConflictMarkers,
} from "./comments.js";
import { readFrontMatter, scopeOf } from "./front-matter.js";
import { oldLineHashes } from "./old-formats.js";
import { type Heading, locationPrefix, type Passage, passagesOf, withLeadIns } from "./passages.js";
import { type Rule, rulesOf } from "./rules.js";

// The one reader of memories in Markdown.

/** Where a file stands in the repository. */
export interface Placement {
  /** From the root. */
  readonly file: string;
  /** The folder that it applies to. "" for the whole repository. */
  readonly folder?: string | undefined;
  /** The globs of the file that imports it. */
  readonly globs?: ReadonlyArray<string>;
  /** The file is not valid UTF-8, so a U+FFFD in it stands for lost bytes. */
  readonly isDamaged?: boolean;
  /** Whether a glob matches a file of the project. With this, a heading that is a path gives its section that path. */
  readonly matchesFile?: ((glob: string) => boolean) | undefined;
}

/** A file taken apart. Front matter, comments and conflict markers are blank in `lines`. */
const readDocument = (markdown: string) => {
  const written = splitLines(markdown).map((line) => printable(line.replace(/\r?\n?$/, "")).replaceAll("\n", " "));
  const { lines: settled, conflicts } = withoutConflictMarkers(written.slice(0, limits.notesLines));
  const front = readFrontMatter(settled);
  const { lines, comments } = separateComments(settled.map((line, at) => (at < front.length ? "" : line)));
  const passages = passagesOf(lines.join("\n"));
  const isCut = written.length > limits.notesLines;
  return { isCut, lines, conflicts, front: front.entries, comments, passages, rules: rulesOf(lines, passages) };
};

type Document = ReturnType<typeof readDocument>;

/** Sorts the comments' entries by what they apply to: a rule, or else the heading above them (-1 for the file). */
const placeComments = ({ comments, rules, passages, lines }: Document) => {
  const ruleAt = new Map(rules.flatMap((rule) => Arr.range(rule.from, rule.to - 1).map((line) => [line, rule])));
  const headingLines = passages.filter(({ kind }) => kind === "heading").map(({ line }) => line);
  const entries = new Map<Rule | number, Array<CueEntry>>();
  let passed = 0;
  for (const comment of comments) {
    while ((headingLines[passed] ?? Infinity) <= comment.line) passed++;
    // A comment on the line straight after a rule ends that rule.
    const before = lines[comment.line]?.trim() === "" ? ruleAt.get(comment.line - 1) : undefined;
    const owner = ruleAt.get(comment.line) ?? before ?? headingLines[passed - 1] ?? -1;
    if (!entries.has(owner)) entries.set(owner, []);
    for (const entry of entriesOfComment(comment)) entries.get(owner)?.push(entry);
  }
  return entries;
};

/** The glob for a heading that is a path or quotes one. */
const pathIn = ({ text }: Heading): string | undefined => {
  const path = /(?:^|[`(])([a-z.@][\w.@-]*\/[\w.@*/-]*)(?:$|[`)])/.exec(text)?.[1];
  return path === undefined || /\*|\w\.\w+$/.test(path) ? path : `${path.replace(/\/$/, "")}/**`;
};

const inFolder = (folder: string, glob: string): string =>
  isExclusion(glob)
    ? `!${inFolder(folder, glob.slice(1))}`
    : folder === "" || glob.startsWith(`${folder}/`)
      ? glob
      : `${folder}/${glob.replace(/^\.?\//, "")}`;

const pathsFor = (written: ReadonlyArray<string>, rule: Rule, place: Placement): ReadonlyArray<string> => {
  const { folder = "", globs = [], matchesFile } = place;
  // A heading such as "async/await" only looks like a path.
  const named = rule.headings
    .flatMap((heading) => pathIn(heading) ?? [])
    .map((glob) => inFolder(folder, glob))
    .findLast((glob) => matchesFile?.(glob));
  if (named !== undefined) return [named];
  if (written.length === 0) return globs.length > 0 || folder === "" ? globs : [`${folder}/**`];
  return (written.every(isExclusion) ? ["**", ...written] : written).map((glob) => inFolder(folder, glob));
};

/** The title of a whole project's notes names the document, and says nothing of the sections beneath it. */
const hasRedundantTitle = (passages: ReadonlyArray<Passage>, file: string): boolean => {
  const countAt = (level: number): number =>
    passages.filter(({ kind, headings }) => kind === "heading" && headings.at(-1)?.depth === level).length;
  return isGeneralNotes(file) && countAt(1) === 1 && countAt(2) >= 3;
};

/** The folder, headings and lead-ins to put before a rule's text, so that it means the same outside its file. */
const prefixOf = (rule: Rule, folder: string, dropsTitle: boolean): string => {
  const { title, leadIns, doubtfulLeadIn = "" } = rule;
  const above = title === undefined ? rule.headings : rule.headings.slice(0, -1);
  const isNoise = ({ text, depth }: Heading): boolean =>
    depth === 1 &&
    ((dropsTitle && rule.headings.length > 1) || /\w\.mdc?\b|^(?:AGENTS|CLAUDE|GEMINI|QWEN)$/.test(text));
  const location = locationPrefix(
    folder,
    above.filter((heading) => !isNoise(heading)),
  );
  // Without a line such as "Never:" the rule would say the opposite, so we quote one that may apply.
  const possibleBan = forbids.test(doubtfulLeadIn) ? [`After "${doubtfulLeadIn}"`] : [];
  return withLeadIns([...location, ...possibleBan, ...(title === undefined ? [] : [title]), ...leadIns], "");
};

const checkedFiles = (values: ReadonlyArray<string>): Citation | undefined => {
  const files = values.flatMap((value) => {
    const [, path, hash = ""] = /^(.+)@([\da-f]{7,64})$/is.exec(value) ?? [];
    return path === undefined ? [] : [[path, hash.toLowerCase()]];
  });
  return files.length === 0 ? undefined : { commit: noCommit, files: Object.fromEntries(files) };
};

/** The key that was probably meant: one of ours with a letter wrong, or with its letters in another order. */
const intendedKey = (key: string): string | undefined => {
  const sorted = (word: string): string => [...word].sort().join("");
  const isNear = (ours: string): boolean => distance(key, ours) === 1 || sorted(key) === sorted(ours);
  return key.length > 20 || cueKeys.includes(key) ? undefined : cueKeys.find(isNear);
};

const misspeltKey = ({ key, line }: CueEntry): ReadonlyArray<Problem> => {
  const ours = intendedKey(key);
  return ours ? [{ line: line + 1, kind: "key", message: `The key "${key}" is ignored. Did you mean "${ours}"?` }] : [];
};

const fileProblems = ({ isCut, conflicts, comments, front }: Document): ReadonlyArray<Problem> => [
  ...(isCut ? [leftOut(limits.notesLines + 1, "A file is read only up to this line. Split it.")] : []),
  ...conflicts.map((line) => conflictProblem(line + 1)),
  ...comments.flatMap(({ text, line }) =>
    Arr.fromNullable(findSecret(text)).map((kind) => secretProblem(line + 1, kind)),
  ),
  ...[...front, ...comments.flatMap(entriesOfComment)].flatMap(misspeltKey),
];

const importPattern = /(?<=^|\s)@((?:[\p{L}\p{M}\p{N}_./-]|\\ ){1,200})/gu;
const linkPattern = /\]\(<?([^\s()#:<>]{1,200})[^()]{0,200}\)|`([\w./-]{1,200}\.mdc?)`/g;

/** The paths that the prose imports with `@`, and those that it links to. A word such as "@api" is a path only alone. */
const referencesOf = (passages: ReadonlyArray<Passage>): Pick<ParsedMarkdown, "imports" | "links"> => {
  const prose = passages.filter(({ kind }) => kind !== "code");
  const imports = prose.flatMap(({ text }) =>
    Array.from(text.replace(/`[^`]*`/g, "").matchAll(importPattern), ([, path = ""]) =>
      path.replace(/\.$/, "").replaceAll("\\ ", " "),
    ).filter((path) => /[./]/.test(path) || text === `@${path}`),
  );
  const links = prose.flatMap(({ source }) =>
    Array.from(source.matchAll(linkPattern), ([, link, quoted = ""]) => decodeUrlPart(link ?? quoted)),
  );
  return { imports: [...new Set(imports)], links: [...new Set(links)] };
};

/** A rule as a memory, with the details that only a proposal or a write needs. */
export interface ReadRule {
  readonly rule: Rule;
  readonly memory: ParsedMemory;
  /** Why it cannot be sent. */
  readonly problem: Problem | undefined;
}

const readRules = (document: Document, place: Placement): ReadonlyArray<ReadRule> => {
  const { file, folder = "", isDamaged } = place;
  const comments = placeComments(document);
  const front = [...document.front.filter(({ key }) => key !== "paths"), ...scopeOf(document.front, file).paths];
  const dropsTitle = hasRedundantTitle(document.passages, file);
  const repeats = new Map<string, number>();
  return document.rules.map((rule) => {
    const owners = [rule, ...rule.headings.map(({ line }) => line).reverse(), -1];
    const nearestFirst = [...owners.map((owner) => comments.get(owner) ?? []), front];
    const entriesAt = (key: string): ReadonlyArray<CueEntry> =>
      nearestFirst.map((entries) => entries.filter((entry) => entry.key === key)).find(({ length }) => length > 0) ??
      [];
    const valuesAt = (key: string): ReadonlyArray<string> =>
      // One past the limit is enough to refuse them, and a section's cues are checked once for each of its rules.
      entriesAt(key)
        .slice(0, limits.cues + 1)
        .flatMap(({ values }) => values.slice(0, limits.cues + 1));

    const prefix = prefixOf(rule, folder, dropsTitle);
    const content = prefix + rule.text;
    const written = {
      paths: pathsFor(valuesAt("paths"), rule, place),
      when: valuesAt("when"),
      before: valuesAt("before"),
    };
    const cues = Either.andThen(checkContent(content), () => checkCues(written));
    const git = checkedFiles(valuesAt("checked"));
    const isPinned = entriesAt("pin").some(({ values: [word = "true"] }) => /^(?:true|yes|on)$/i.test(word));
    const repeat = repeats.get(idText(rule.text)) ?? 0;
    repeats.set(idText(rule.text), repeat + 1);
    const line = rule.from + 1;
    const memory: ParsedMemory = {
      fields: {
        id: markdownId(file, rule.text, repeat),
        content,
        category: knownCategory(valuesAt("category")[0] ?? "") ?? inferCategory(content),
        line,
        ...cueFields(Either.getOrElse(cues, () => ({}))),
        ...(isPinned && { pinned: true }),
        ...(git && { git }),
      },
      prefixLength: prefix.length,
      pathsLine: (entriesAt("paths")[0]?.line ?? -1) + 1,
      checkedLine: (entriesAt("checked")[0]?.line ?? -1) + 1,
      textKey: textKeyOf(content),
      oldHashes: rule.passages.flatMap(oldLineHashes).join(" "),
    };
    if (isDamaged && content.includes("\ufffd")) return { rule, memory, problem: leftOut(line, notUtf8Message) };
    if (Either.isRight(cues)) return { rule, memory, problem: undefined };
    if (cues.left._tag !== "SecretRefused") return { rule, memory, problem: leftOut(line, cues.left.message) };
    const offset = document.lines.slice(rule.from, rule.to).findIndex(findSecret);
    return { rule, memory, problem: secretProblem(line + Math.max(0, offset), cues.left.kind) };
  });
};

export const rulesIn = (markdown: string, place: Placement): ReadonlyArray<ReadRule> =>
  readRules(readDocument(markdown), place);

/** All that recall, `team` and `check` need of a file. It holds no text that looks like a credential. */
export const parseMarkdown = (markdown: string, place: Placement): ParsedMarkdown => {
  const document = readDocument(markdown);
  const { trigger, paths } = scopeOf(document.front, place.file);
  const rules = readRules(document, place);
  const problems = [...fileProblems(document), ...rules.flatMap(({ problem }) => problem ?? [])];
  const inRules = new Set(rules.flatMap(({ rule, problem }) => (problem ? [] : rule.passages)));
  return {
    trigger,
    globs: paths.flatMap(({ values }) => values).map((glob) => inFolder(place.folder ?? "", glob)),
    memories: rules.flatMap(({ memory, problem }) => (problem ? [] : [memory])),
    problems: problems.sort((a, b) => a.line - b.line),
    oldHashes: document.passages
      .filter((passage) => !inRules.has(passage))
      .flatMap(oldLineHashes)
      .join(" "),
    ...referencesOf(document.passages),
  };
};

const evidenceOf = (text: string, { file }: Placement): string => (file ? `${truncate(text, 60)} (${file})` : text);

/** Every rule of a notes file as a draft, whatever its wording. `bare` is the text without its headings. */
export const draftsIn = (
  markdown: string,
  place: Placement,
): ReadonlyArray<{ readonly draft: Draft; readonly bare: string }> =>
  rulesIn(markdown, place)
    .filter(({ problem }) => problem === undefined)
    .map(({ rule: { text, doubtfulLeadIn }, memory: { fields } }) => ({
      bare: text,
      draft: {
        content: fields.content,
        category: fields.category,
        source: "explicit-user",
        evidence: truncate(oneLine(evidenceOf(text, place)), proposalLimits.evidence),
        warnings: doubtfulLeadIn ? [leadInWarning(preview(doubtfulLeadIn))] : [],
        ...cuesOf(fields),
      },
    }));
