import * as Arr from "effect/Array";
import * as Either from "effect/Either";
import { isRecord, isString } from "effect/Predicate";
import { type FileUnreadable, newerFormat } from "../errors.js";
import { inferCategory } from "../memory/categories.js";
import { checkContent } from "../memory/content.js";
import { checkCues, cuesOf } from "../memory/cues.js";
import { derivedId } from "../memory/ids.js";
import type { Cues, Memory } from "../memory/memory.js";
import { type Fields, fieldsOf, hasText, parseJson } from "../text/json.js";
import { parseLenient } from "../text/lenient-json.js";
import { printable } from "../text/text.js";
import { type LineRole, rolesOf } from "./conflict-markers.js";
import { extrasOf, labelsOf, type SharedEntry, tombstone } from "./entries.js";
import { isStampOf, readRevisions, stampOf } from "./revisions.js";

// A follower's hook reads the shared file on every event, so this uses no codec, and hashes only where it must.

export interface BadLine {
  /** The line number, counted from 1. */
  readonly number: number;
  readonly text: string;
  readonly reason: string;
}

/** A version with its stamps as written, which `restamped` brings up to date. */
export interface SharedLine extends SharedEntry {
  readonly number: number;
  /** Its id is derived from its text, because it was typed without one or copied from another line. */
  readonly isHandWritten: boolean;
  /** The id that a copied line still bears. */
  readonly copyOf?: string;
}

export interface SharedLines {
  readonly lines: ReadonlyArray<SharedLine>;
  readonly bad: ReadonlyArray<BadLine>;
  /** The numbers of the lines that settling git's conflicts drops. */
  readonly markers: ReadonlyArray<number>;
  readonly hasHeader: boolean;
}

export const sharedHeader = { format: "nanocoder-memory", version: 1 } as const;
const maxLineLength = 200_000;
const shapeReason = 'It is not a memory. Write one as: {"content":"The fact."}';

/** Each line with its own ending. */
export const splitLines = (text: string): ReadonlyArray<string> => text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];

/** The reason that a memory may not be shared in either direction, if there is one. */
export const refusalReason = (content: string, cues: Cues): string | undefined =>
  Either.match(
    Either.andThen(checkContent(content), () => checkCues(cues, "")),
    {
      onLeft: (error) =>
        error._tag === "SecretRefused"
          ? `It seems to hold ${error.kind}. Say where that is kept instead.`
          : error.message,
      onRight: () => undefined,
    },
  );

export const isSharableId = (id: string): boolean => /^[A-Za-z\d][\w.-]{0,99}$/.test(id);

/** `refusalReason` for a stored memory, whose id must also suit the file. */
export const reasonNotToShare = (memory: Memory): string | undefined =>
  isSharableId(memory.id) ? refusalReason(memory.content, cuesOf(memory)) : "Its id cannot be shared. Save it again.";

/** A line's fields. One that a person adds needs only `content`. */
interface WrittenLine
  extends Fields,
    Cues,
    Partial<Record<"id" | "content" | "category" | "conflicts" | "rev", string>> {}

const isWrittenLine = (value: unknown): value is WrittenLine =>
  isRecord(value) &&
  [value.id, value.content, value.category, value.conflicts, value.rev].every(
    (field) => field === undefined || isString(field),
  ) &&
  [value.paths, value.when].every((field) => field === undefined || (Array.isArray(field) && field.every(isString))) &&
  (value.deleted === undefined || value.deleted === true);

/** Gives the entry, with "" for a missing id, or else why the line is bad. */
const parseEntry = (line: unknown, checksText: boolean): SharedEntry | string => {
  if (!isWrittenLine(line))
    return hasText(line, "content")
      ? 'A field has the wrong type. "paths" and "when" take a list, as in ["src/**"].'
      : shapeReason;
  const [revision, labelRevision = []] = readRevisions(line.rev ?? "") ?? [];
  if (revision === undefined) return 'Its "rev" is damaged. Take it back from git, or remove it.';
  if (![line.id, line.conflicts].every((id) => id === undefined || isSharableId(id)))
    return 'Its "id" is not usable. Remove it to get a new one.';
  if (line.deleted && line.id !== undefined) return tombstone(line.id, revision);
  if (line.content === undefined) return shapeReason;
  if (line.content.includes("\ufffd")) return "It is not UTF-8. Save the file as UTF-8.";
  const reason = checksText ? refusalReason(line.content, line) : undefined;
  if (reason !== undefined) return reason;
  const content = printable(line.content).trim();
  const labels = labelsOf(line.category === undefined ? { ...line, category: inferCategory(content) } : line);
  return { id: line.id ?? "", content, labels, revision, labelRevision, extras: extrasOf(line) };
};

const fitsItsStamp = (line: SharedEntry): boolean => isStampOf(stampOf(line), line.content ?? "");

/** Gives an id to each line that has none, or that was copied from another, id and all, and given a new text. */
const withIds = (lines: ReadonlyArray<SharedLine>, roles: ReadonlyArray<LineRole>): ReadonlyArray<SharedLine> => {
  const byId = Arr.groupBy(lines, ({ id }) => `#${id}`);
  const holders = (id: string): ReadonlyArray<SharedLine> => byId[`#${id}`] ?? [];
  // Of lines with one id and stamp, the original is the one whose text fits the stamp, or else the first.
  const originals = new Map<string, SharedLine>();
  const keyOf = (line: SharedLine, role: LineRole | undefined): string => `${line.id} ${stampOf(line)} ${role}`;
  for (const line of lines.filter(({ id }) => id !== "" && holders(id).length > 1)) {
    const key = keyOf(line, roles[line.number - 1]);
    if (!originals.has(key) || fitsItsStamp(line)) originals.set(key, line);
  }
  // On opposite sides of a conflict, the changed line is a correction and not a copy.
  const isCopy = (line: SharedLine): boolean => {
    const original = originals.get(keyOf(line, roles[line.number - 1])) ?? line;
    return original.content !== undefined && original.content !== line.content;
  };
  return lines.map((line) => {
    if (line.content === undefined || (line.id !== "" && (originals.size === 0 || !isCopy(line)))) return line;
    let id = derivedId(line.content);
    // The same text may have been typed before, and its memory since edited or deleted.
    while (holders(id).some(({ content }) => content !== line.content)) id = derivedId(id);
    return { ...line, id, revision: [], labelRevision: [], isHandWritten: true, copyOf: line.id };
  });
};

/**
 * Parses the shared file, with both sides of any conflict. Without `checksText`, lines are not checked for secrets or
 * size, and the caller must check those that it uses.
 */
export const readSharedLines = (
  path: string,
  text: string,
  checksText = true,
): Either.Either<SharedLines, FileUnreadable> => {
  const written = splitLines(text);
  // Trimming also removes a byte order mark.
  const trimmed = written.map((line) => line.trim());
  const roles = rolesOf(trimmed);
  const lines: Array<SharedLine> = [];
  const bad: Array<BadLine> = [];
  const markers: Array<number> = [];
  let hasHeader = false;
  for (const [at, line] of trimmed.entries()) {
    const number = at + 1;
    const isDropped = roles[at] === "marker" || roles[at] === "base";
    if (isDropped) markers.push(number);
    if (isDropped || line === "") continue;
    const value =
      line.length > maxLineLength || !line.includes("{")
        ? undefined
        : (parseJson(line) ?? parseLenient(line.replace(/,$/, "")));
    const { format, version } = fieldsOf(value);
    if (format === sharedHeader.format) {
      if (Number(version) !== sharedHeader.version) return Either.left(newerFormat(path));
      hasHeader = true;
      continue;
    }
    const entry = parseEntry(value, checksText);
    if (isString(entry)) bad.push({ number, text: (written[at] ?? "").replace(/\r?\n?$/, ""), reason: entry });
    else lines.push({ ...entry, number, isHandWritten: false });
  }
  return Either.right({ lines: withIds(lines, roles), bad, markers, hasHeader });
};

const maxBadLinesShown = 10;

/** A sentence for each of the first few bad lines. None quotes its line, which may be a credential. */
export const badLineMessages = (
  file: string,
  bad: ReadonlyArray<Omit<BadLine, "text">>,
  what: string,
): ReadonlyArray<string> => [
  ...bad.slice(0, maxBadLinesShown).map(({ number, reason }) => `Line ${number} of ${file} ${what}. ${reason}`),
  ...(bad.length > maxBadLinesShown ? [`There are ${bad.length} bad lines in all.`] : []),
];
