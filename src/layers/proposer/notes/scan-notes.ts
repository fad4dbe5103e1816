import * as Either from "effect/Either";
import type { RuleTrigger } from "../../../schema/agents/loaded-notes.js";
import { inferCategory } from "../../../schema/memory/categories.js";
import { checkContent } from "../../../schema/memory/content.js";
import { checkCues, cueFields } from "../../../schema/memory/cues.js";
import { isExclusion } from "../../../schema/memory/globs.js";
import { isGeneralNotes, statementHash } from "../../../schema/proposals/notes-files.js";
import {
  type Draft,
  leadInWarning,
  type NotesPlace,
  onRequestWarning,
  proposalLimits,
} from "../../../schema/proposals/proposals.js";
import { hashOf } from "../../../schema/text/hash.js";
import { preview } from "../../../schema/text/secrets.js";
import { comparable, oneLine, printable, truncate } from "../../../schema/text/text.js";
import type { NotesSummary } from "../notes-summaries.js";
import { pointsForward } from "./data/ban-words.js";
import { type FrontMatter, splitFrontMatter } from "./front-matter.js";
import { type Heading, maxLeadInLength, type Passage, passagesOf, withLeadIns } from "./passages.js";
import { isSentence, joinWhen, sentencesOf } from "./sentences.js";

/** A statement in a notes file. `line` is a hash of its text, headings and lead-ins. */
interface NotesLine {
  readonly draft: Draft;
  /** The text without its headings and lead-ins. */
  readonly bare: string;
  readonly line: string;
}

const maxParagraphLength = 400;

const refersToPrevious = /^(?:it|its|this|that|these|those|they|otherwise|instead|so|but|then|for example)\b/i;
const pointsElsewhere =
  /^\(?(?:see|refer to|for (?:more|further|details)|this (?:file|document) (?:provides|contains|describes))\b/i;
const importPattern = /(?<=^|\s)@([\w./-]{1,200}\.(?:md|mdc|markdown|txt))\b/g;

/** A paragraph stays whole, since one sentence may qualify the next. Only a long one is cut, between sentences. */
const statementsOf = ({ text, kind }: Passage): ReadonlyArray<string> => {
  if (kind === "code") return [`\`${text}\``];
  if (kind !== "paragraph" || text.length <= maxParagraphLength) return [text];
  return joinWhen(
    sentencesOf(text),
    (last, next) => refersToPrevious.test(next) || last.length + next.length < maxParagraphLength,
  );
};

const isStatement = ({ kind, text, unlinked, linksToSection, leadIns, isLeadIn }: Passage): boolean => {
  // A single line of code completes the words that led up to it.
  if (kind === "code") return leadIns.length > 0 && /^[^\n`]{1,160}$/.test(text);
  // URLs, @imports and reference links do not count as text.
  const letters = unlinked
    .replace(/https?:\/\/\S+|(?<!\S)@\S+|!?\[[^[\]]{0,200}\]\[[^[\]]{0,80}\]/g, "")
    .replace(/\P{L}/gu, "");
  if (letters === "" || (linksToSection && letters.length < 40) || /^\||[:：?？]$/.test(text)) return false;
  if (pointsElsewhere.test(text) && sentencesOf(text).length === 1) return false;
  if (isLeadIn) return text.length > maxLeadInLength || (isSentence(text) && !pointsForward.test(text));
  return kind !== "paragraph" || leadIns.length > 0 || isSentence(text) || /\S\s+\S+\s+\S|[^ -~]{6}/.test(text);
};

/** The glob for a heading that is a path or quotes one. */
const pathIn = ({ text }: Heading): string | undefined => {
  const path = /(?:^|[`(])([a-z.@][\w.@-]*\/[\w.@*/-]*)(?:$|[`)])/.exec(text)?.[1];
  return path === undefined || /\*|\w\.\w+$/.test(path) ? path : `${path.replace(/\/$/, "")}/**`;
};

const pathsFor = (
  { folder = "", matchesFile }: NotesPlace,
  globs: ReadonlyArray<string>,
  { headings }: Passage,
): ReadonlyArray<string> => {
  const inFolder = (glob: string): string =>
    isExclusion(glob)
      ? `!${inFolder(glob.slice(1))}`
      : folder === "" || glob.startsWith(`${folder}/`)
        ? glob
        : `${folder}/${glob.replace(/^\.?\//, "")}`;
  // A heading such as "async/await" only looks like a path.
  const named = headings
    .flatMap((heading) => pathIn(heading) ?? [])
    .map(inFolder)
    .findLast((glob) => matchesFile?.(glob));
  if (named !== undefined) return [named];
  return globs.length > 0 || folder === "" ? globs.map(inFolder) : [`${folder}/**`];
};

/** The title of a whole project's notes names the document, and says nothing of the sections beneath it. */
const hasRedundantTitle = (passages: ReadonlyArray<Passage>, file: string): boolean => {
  const at = (level: number): number =>
    new Set(passages.map(({ headings }) => headings.find(({ depth }) => depth === level)).filter(Boolean)).size;
  return isGeneralNotes(file) && at(1) === 1 && at(2) >= 3;
};

/** Names the folder and headings without interpreting them, since a heading may forbid or merely group. */
const locationPrefix = (folder: string, headings: ReadonlyArray<Heading>): ReadonlyArray<string> => {
  const under = headings.length === 0 ? "" : `"${headings.map(({ text }) => text).join(" > ")}"`;
  if (folder === "") return under === "" ? [] : [`Under ${under}`];
  return [under === "" ? `In ${folder}` : `In ${folder}, under ${under}`];
};

const parse = (markdown: string, file?: string): FrontMatter & { readonly passages: ReadonlyArray<Passage> } => {
  const front = splitFrontMatter(printable(markdown).replace(/^\ufeff/, ""), file);
  return { ...front, passages: passagesOf(front.body) };
};

const sectionsOf = ({ headings }: Passage): ReadonlyArray<Heading> => headings.filter(({ depth }) => depth !== 1);

/** Memories store this hash, so it must not change. */
const lineHashOf = (passage: Passage, bare: string): string =>
  hashOf(comparable(withLeadIns([...locationPrefix("", sectionsOf(passage)), ...passage.leadIns], bare)), 12);

/** A hash of the line with what else gives it its meaning: the title, if the memory names it, and a lead-in in doubt. */
const contextHashOf = (
  line: string,
  { headings, doubtfulLeadIn = "" }: Passage,
  withTitle: boolean,
): string | undefined => {
  const context = [withTitle ? headings.find(({ depth }) => depth === 1)?.text : "", doubtfulLeadIn].join("");
  return context === "" ? undefined : hashOf(line + comparable(context), 12);
};

/** Cursor and Copilot apply a rule with no globs only when the model or the person asks for it. */
const isOnRequest = (file: string, trigger: RuleTrigger): boolean =>
  trigger === "unscoped" && /(?:^|\/)\.(?:cursor\/rules|github\/instructions)\//.test(file);

/** Notes are written to last, so every item, paragraph and row is proposed, whatever its wording. */
export const scanNotes = (markdown: string, place: NotesPlace = {}): ReadonlyArray<NotesLine> => {
  const { file, folder = "" } = place;
  const { globs, trigger, passages } = parse(markdown, file);
  const dropsTitle = hasRedundantTitle(passages, file ?? "");
  return passages.filter(isStatement).flatMap((passage) => {
    const sections = sectionsOf(passage);
    const headings = (dropsTitle && sections.length > 0 ? sections : passage.headings).filter(
      ({ text, depth }) => depth !== 1 || !/\w\.mdc?\b|^(?:AGENTS|CLAUDE|GEMINI|QWEN)$/.test(text),
    );
    const cues = checkCues({ paths: pathsFor(place, globs, passage) }, "");
    const warnings = [
      ...(passage.doubtfulLeadIn ? [leadInWarning(preview(passage.doubtfulLeadIn))] : []),
      ...(isOnRequest(file ?? "", trigger) ? [onRequestWarning] : []),
      ...(Either.isLeft(cues) ? [`Its globs were left out. ${cues.left.message}`] : []),
    ];
    return statementsOf(passage).flatMap((bare): ReadonlyArray<NotesLine> => {
      const content = withLeadIns([...locationPrefix(folder, headings), ...passage.leadIns], bare);
      if (Either.isLeft(checkContent(content))) return [];
      const line = lineHashOf(passage, bare);
      const context = contextHashOf(
        line,
        passage,
        headings.some(({ depth }) => depth === 1),
      );
      const draft: Draft = {
        content,
        category: inferCategory(content),
        source: "explicit-user",
        evidence: truncate(
          oneLine(file === undefined ? bare : `${truncate(bare, 60)} (${file})`),
          proposalLimits.evidence,
        ),
        warnings,
        ...cueFields(Either.getOrElse(cues, () => ({}))),
        ...(file === undefined ? {} : { notes: { file, line, ...(context && { context }) } }),
      };
      return [{ draft, bare, line }];
    });
  });
};

const importsOf = (passages: ReadonlyArray<Passage>): ReadonlyArray<string> =>
  passages
    .filter(({ kind }) => kind !== "code")
    .flatMap(({ text }) => Array.from(text.matchAll(importPattern), ([, path = ""]) => path));

/** The paths that the notes import with `@path`. */
export const importsIn = (markdown: string): ReadonlyArray<string> =>
  /(?:^|\s)@/.test(markdown) ? importsOf(parse(markdown).passages) : [];

export const summarizeNotes = (markdown: string): NotesSummary => {
  const { trigger, passages } = parse(markdown);
  const hashes = passages.filter(isStatement).flatMap((passage) =>
    statementsOf(passage).flatMap((bare) => {
      const line = lineHashOf(passage, bare);
      return [
        line,
        statementHash(withLeadIns(passage.leadIns, bare)),
        ...[true, false].map((withTitle) => contextHashOf(line, passage, withTitle) ?? ""),
      ];
    }),
  );
  return { trigger, imports: importsOf(passages), hashes: new Set(hashes.filter(Boolean)) };
};
