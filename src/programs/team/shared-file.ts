import * as Either from "effect/Either";
import type { Codec } from "../../schema/codec.js";
import { FileUnreadable, newerFormat } from "../../schema/errors.js";
import { inferCategory } from "../../schema/memory/categories.js";
import { checkContent } from "../../schema/memory/content.js";
import { checkCues } from "../../schema/memory/cues.js";
import { derivedId } from "../../schema/memory/ids.js";
import type { Cues } from "../../schema/memory/memory.js";
import type { WrittenLine } from "../../schema/sync.js";
import { fieldsOf, parseJson } from "../../schema/text/json.js";
import { parseLenient } from "../../schema/text/lenient-json.js";
import { compareText, printable } from "../../schema/text/text.js";
import { entryFor, labelsOf, type SharedEntry, tombstone } from "./entries.js";
import { readRevisions, writeRevisions } from "./revisions.js";

export interface BadLine {
  /** The line number, counted from 1. */
  readonly number: number;
  readonly text: string;
  readonly reason: string;
}

interface SharedLines {
  readonly entries: ReadonlyArray<SharedEntry>;
  readonly bad: ReadonlyArray<BadLine>;
  readonly lineEnding: string;
}

const header = { format: "nanocoder-memory", version: 1 } as const;

const maxLineLength = 200_000;
const conflictMarker = /^(?:<{7}|={7}|>{7}|\|{7})(?: |$)/;

const shapeReason = 'It is not a record. Write one as: {"content":"The fact."}';

/** The reason that a memory may not be synced in either direction, if there is one. */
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

const parseEntry = (line: WrittenLine | undefined): Either.Either<SharedEntry, string> => {
  if (line === undefined) return Either.left(shapeReason);
  const [known, knownLabels] = readRevisions(line.rev ?? "") ?? [];
  if (known === undefined) return Either.left('Its "rev" is damaged. Take it back from git, or remove it.');
  if (![line.id, line.conflicts].every((id) => id === undefined || isSharableId(id)))
    return Either.left('Its "id" is not usable. Remove it to get a new one.');
  if (line.deleted && line.id !== undefined) return Either.right(tombstone(line.id, known));
  if (line.content === undefined) return Either.left(shapeReason);
  const reason = refusalReason(line.content, { paths: line.paths, when: line.when });
  if (reason !== undefined) return Either.left(reason);
  const content = printable(line.content).trim();
  const labels = labelsOf({ ...line, category: line.category ?? inferCategory(content) });
  // A text that no longer fits its stamp was corrected by hand, and so becomes the next revision.
  return Either.right(entryFor(line.id ?? derivedId(content), content, labels, known, knownLabels));
};

export const isSharableId = (id: string): boolean => /^[A-Za-z\d][\w.-]{0,99}$/.test(id);

/** Parses the shared file. Both sides of a git conflict are read, but not the base that diff3 style adds. */
export const readSharedLines = (
  path: string,
  text: string,
  codec: Codec<WrittenLine>,
): Either.Either<SharedLines, FileUnreadable> => {
  const entries: Array<SharedEntry> = [];
  const bad: Array<BadLine> = [];
  let hasHeader = false;
  let isBase = false;
  for (const [at, raw] of text.split(/\r\n?|\n/).entries()) {
    const line = raw.replace(/^\ufeff/, "").trim();
    if (conflictMarker.test(line)) isBase = line.startsWith("|");
    if (conflictMarker.test(line) || isBase || line === "") continue;
    const value = line.length > maxLineLength ? undefined : (parseJson(line) ?? parseLenient(line.replace(/,$/, "")));
    const { format, version } = fieldsOf(value);
    if (format === header.format && Number(version) !== header.version) {
      return Either.left(newerFormat(path));
    }
    if (format === header.format) hasHeader = true;
    else {
      Either.match(parseEntry(codec.is(value) ? value : undefined), {
        onLeft: (reason) => bad.push({ number: at + 1, text: raw, reason }),
        onRight: (entry) => entries.push(entry),
      });
    }
  }
  if (!hasHeader && bad.length > entries.length) {
    const reason = "it is not a file that sync wrote, so it was left alone. Name another, or use import for an export.";
    return Either.left(new FileUnreadable({ path, reason }));
  }
  return Either.right({ entries, bad, lineEnding: /^[^\n]*\r\n/.test(text) ? "\r\n" : "\n" });
};

const formatEntry = ({ id, content, labels, revision, labelRevision }: SharedEntry): string =>
  JSON.stringify({
    id,
    ...(content === undefined ? { deleted: true } : { content, ...labels }),
    rev: writeRevisions(revision, labelRevision),
  });

/** Sorts by id: ids are random, so two people's additions seldom conflict. A bad line keeps its line number. */
export const writeSharedLines = ({ entries, bad, lineEnding }: SharedLines): string => {
  const good = [JSON.stringify(header), ...entries.toSorted((a, b) => compareText(a.id, b.id)).map(formatEntry)];
  const lines: Array<string> = [];
  let taken = 0;
  for (const { number, text } of bad) {
    while (taken < good.length && (lines.length < number - 1 || taken === 0)) lines.push(good[taken++] ?? "");
    lines.push(text);
  }
  return [...lines, ...good.slice(taken), ""].join(lineEnding);
};
