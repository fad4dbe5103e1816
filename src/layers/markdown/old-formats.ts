import * as Arr from "effect/Array";
import * as Either from "effect/Either";
import { isString } from "effect/Predicate";
import * as Struct from "effect/Struct";
import { binaryName } from "../../schema/agents.js";
import { newerFormat } from "../../schema/errors.js";
import { parseJsonc } from "../../schema/files.js";
import { inferCategory, knownCategory } from "../../schema/memory/categories.js";
import { checkContent } from "../../schema/memory/content.js";
import { checkCues, cueFields, cuesOf } from "../../schema/memory/cues.js";
import { detailsOf } from "../../schema/memory/details.js";
import { derivedId } from "../../schema/memory/ids.js";
import {
  conflictProblem,
  leftOut,
  notUtf8Message,
  type ParsedMarkdown,
  secretProblem,
  textKeyOf,
} from "../../schema/memory/markdown.js";
import type { Memory, ParsedMemory } from "../../schema/memory.js";
import type { Problem } from "../../schema/outcomes.js";
import { hashOf } from "../../schema/text/hash.js";
import { type Fields, fieldsOf, textOf } from "../../schema/text/json.js";
import { comparable, printable } from "../../schema/text/text.js";
import { splitLines, withoutConflictMarkers } from "./comments.js";
import { locationPrefix, type Passage, withLeadIns } from "./passages.js";
import { joinWhen, sentencesOf } from "./sentences.js";

// Reads `.nanocoder-memory.jsonl`, in which releases up to 0.2.0 kept a team's memories, and the files that `sync` wrote.

export interface OldFile {
  /** Each with the fields that we do not know, which a conversion keeps. */
  readonly memories: ReadonlyArray<{ readonly memory: Memory; readonly extra: Fields }>;
  readonly problems: ReadonlyArray<Problem>;
  readonly hasHeader: boolean;
}

const maxLineLength = 200_000;

/** A line need not have a time, and a memory must. */
const noTime = "1970-01-01T00:00:00.000Z";

/** A conversion drops these, since git has each rule's history. */
const historyFields = ["id", "rev", "conflicts", "timestamp", "updatedAt", "editedAt"];
const cueAndTextFields = ["content", "category", "paths", "when", "before", "pinned", "git"];

/** The stamps of a line's versions, its own last. */
const stampsOf = ({ rev }: Fields): ReadonlyArray<string> => textOf(rev).split("/", 1).join("").split(" ");

const problemOf = (fields: Fields, line: number): Problem | undefined => {
  const { content } = fields;
  if (!isString(content)) return leftOut(line, 'It is not a memory, such as {"content":"The fact."}');
  if (content.includes("\ufffd")) return leftOut(line, notUtf8Message);
  const checked = Either.andThen(checkContent(content), () => checkCues(cuesOf(fields)));
  if (Either.isRight(checked)) return undefined;
  const error = checked.left;
  return error._tag === "SecretRefused" ? secretProblem(line, error.kind) : leftOut(line, error.message);
};

/** Reads both sides of a conflict. Where one id has two texts, the second gets an id of its own. */
export const readOldFile = (text: string): OldFile => {
  const { lines, conflicts } = withoutConflictMarkers(splitLines(text).map((line) => line.trim()));
  const parsed = lines.flatMap((line, at) => {
    const value = line.length > maxLineLength ? undefined : parseJsonc(line.replace(/,$/, ""));
    return line === "" ? [] : [{ fields: fieldsOf(value), line: at + 1 }];
  });
  const [entries, headers] = Arr.partition(parsed, ({ fields }) => fields.format === binaryName);
  const newer = headers.find(({ fields }) => Number(fields.version) !== 1);
  if (newer) return { memories: [], problems: [leftOut(newer.line, newerFormat("").reason)], hasHeader: true };

  const [written, deletions] = Arr.partition(entries, ({ fields }) => fields.deleted === true);
  const deleted = new Set(deletions.flatMap(({ fields }) => stampsOf(fields).map((stamp) => `${fields.id} ${stamp}`)));
  const problems = conflicts.map((line) => conflictProblem(line + 1));
  const found = new Map<string, OldFile["memories"][number]>();
  const ids = new Set<string>();
  for (const { fields, line } of written) {
    if (deleted.has(`${fields.id} ${stampsOf(fields).at(-1)}`)) continue;
    const problem = problemOf(fields, line);
    if (problem) {
      problems.push(problem);
      continue;
    }
    const content = printable(textOf(fields.content)).trim();
    const same = found.get(content);
    const ownId = textOf(fields.id);
    const id = same?.memory.id ?? (ownId === "" || ids.has(ownId) ? derivedId(content) : ownId);
    const { pinned, git, notes, paths, when, before } = detailsOf(fields);
    const earlier = detailsOf(same?.memory ?? {});
    const memory: Memory = {
      ...same?.memory,
      ...{ id, content, line, timestamp: textOf(fields.timestamp) || noTime },
      category: knownCategory(textOf(fields.category)) ?? inferCategory(content),
      ...cueFields({
        paths: Arr.union(earlier.paths, paths),
        when: Arr.union(earlier.when, when),
        before: Arr.union(earlier.before, before),
      }),
      ...(pinned && { pinned }),
      ...(isString(fields.updatedAt) && { updatedAt: fields.updatedAt }),
      ...(git && { git }),
      ...(notes && { notes }),
    };
    ids.add(id);
    const extra = { ...same?.extra, ...Struct.omit(fields, ...historyFields, ...cueAndTextFields) };
    found.set(content, { memory, extra });
  }
  return { memories: [...found.values()], problems, hasHeader: headers.length > 0 };
};

/** The old file as recall reads it. */
export const parseOldFile = (text: string): ParsedMarkdown => {
  const { memories, problems } = readOldFile(text);
  const parsed = memories.map(({ memory }): ParsedMemory => {
    const line = Number(memory.line);
    const textKey = textKeyOf(memory.content);
    return { fields: { ...memory, line }, prefixLength: 0, pathsLine: line, checkedLine: line, textKey, oldHashes: "" };
  });
  return { trigger: "unscoped", globs: [], memories: parsed, problems, oldHashes: "", imports: [], links: [] };
};

// Release 0.2.0 imported notes as copies, each with a hash of its line. These are those hashes, so they must not change.

const maxParagraphLength = 400;
const refersToPrevious = /^(?:it|its|this|that|these|those|they|otherwise|instead|so|but|then|for example)\b/i;

/** That release cut a long paragraph between sentences. */
const statementsOf = ({ text, kind }: Passage): ReadonlyArray<string> => {
  if (kind === "code") return [`\`${text}\``];
  if (kind !== "paragraph" || text.length <= maxParagraphLength) return [text];
  return joinWhen(
    sentencesOf(text),
    (last, next) => refersToPrevious.test(next) || last.length + next.length < maxParagraphLength,
  );
};

/** Each hash that a copy of this passage may bear: of its line, and of the line with its title or a doubtful lead-in. */
export const oldLineHashes = (passage: Passage): ReadonlyArray<string> => {
  const { kind, headings, leadIns, doubtfulLeadIn = "" } = passage;
  const [sections, [title]] = Arr.partition(headings, ({ depth }) => depth === 1);
  const contexts = new Set([doubtfulLeadIn, (title?.text ?? "") + doubtfulLeadIn].filter(Boolean));
  return (kind === "heading" ? [] : statementsOf(passage)).flatMap((statement) => {
    const line = hashOf(comparable(withLeadIns([...locationPrefix("", sections), ...leadIns], statement)), 12);
    return [line, ...[...contexts].map((context) => hashOf(line + comparable(context), 12))];
  });
};
