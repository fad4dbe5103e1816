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
import { detailsOf, pathsOf, whenOf } from "../../schema/memory/details.js";
import { derivedId } from "../../schema/memory/ids.js";
import { type ParsedMarkdown, textKeyOf } from "../../schema/memory/markdown.js";
import type { Memory, ParsedMemory } from "../../schema/memory.js";
import type { Problem } from "../../schema/outcomes.js";
import { type Fields, fieldsOf, textOf } from "../../schema/text/json.js";
import { printable } from "../../schema/text/text.js";
import { withoutConflictMarkers } from "./comments.js";
import { conflictProblem, secretProblem, splitLines } from "./parse.js";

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

/** Git keeps the history that these fields kept. */
const historyFields = ["id", "rev", "conflicts", "timestamp", "updatedAt", "editedAt"];
const cueAndTextFields = ["content", "category", "paths", "when", "before", "pinned", "git"];

/** The stamps of a line's versions, its own last. */
const stampsOf = ({ rev }: Fields): ReadonlyArray<string> => textOf(rev).split("/", 1).join("").split(" ");

const problemOf = (fields: Fields): Pick<Problem, "kind" | "message"> | undefined => {
  const { content } = fields;
  if (!isString(content)) return { kind: "left-out", message: 'It is not a memory, such as {"content":"The fact."}' };
  if (content.includes("\ufffd")) return { kind: "left-out", message: "It is not UTF-8. Save the file as UTF-8." };
  const checked = Either.andThen(checkContent(content), () => checkCues(cuesOf(fields)));
  if (Either.isRight(checked)) return undefined;
  return checked.left._tag === "SecretRefused"
    ? secretProblem(checked.left.kind, 0)
    : { kind: "left-out", message: checked.left.message };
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
  if (newer)
    return {
      memories: [],
      problems: [{ line: newer.line, kind: "left-out", message: newerFormat("").reason }],
      hasHeader: true,
    };

  const [written, deletions] = Arr.partition(entries, ({ fields }) => fields.deleted === true);
  const deleted = new Set(deletions.flatMap(({ fields }) => stampsOf(fields).map((stamp) => `${fields.id} ${stamp}`)));
  const problems = conflicts.map(conflictProblem);
  const found = new Map<string, OldFile["memories"][number]>();
  const ids = new Set<string>();
  for (const { fields, line } of written) {
    if (deleted.has(`${fields.id} ${stampsOf(fields).at(-1)}`)) continue;
    const problem = problemOf(fields);
    if (problem) {
      problems.push({ ...problem, line });
      continue;
    }
    const content = printable(textOf(fields.content)).trim();
    const same = found.get(content);
    const ownId = textOf(fields.id);
    const id = same?.memory.id ?? (ownId === "" || ids.has(ownId) ? derivedId(content) : ownId);
    const { pinned, git, notes, paths, when, before } = detailsOf(fields);
    const memory: Memory = {
      ...same?.memory,
      ...{ id, content, line, timestamp: textOf(fields.timestamp) || noTime },
      category: knownCategory(textOf(fields.category)) ?? inferCategory(content),
      ...cueFields({
        paths: Arr.union(pathsOf(same?.memory ?? {}), paths),
        when: Arr.union(whenOf(same?.memory ?? {}), when),
        before: Arr.union(detailsOf(same?.memory ?? {}).before, before),
      }),
      ...(pinned && { pinned }),
      ...(isString(fields.updatedAt) && { updatedAt: fields.updatedAt }),
      ...(git && { git }),
      ...(notes && { notes }),
    };
    ids.add(id);
    found.set(content, {
      memory,
      extra: { ...same?.extra, ...Struct.omit(fields, ...historyFields, ...cueAndTextFields) },
    });
  }
  return { memories: [...found.values()], problems, hasHeader: headers.length > 0 };
};

/** The old file as recall reads it. */
export const parseOldFile = (text: string): ParsedMarkdown => {
  const { memories, problems } = readOldFile(text);
  const toParsed = (memory: Memory): ParsedMemory => {
    const line = Number(memory.line);
    const fields = { ...memory, line };
    return {
      fields,
      prefixLength: 0,
      pathsLine: line,
      checkedLine: line,
      textKey: textKeyOf(memory.content),
      oldHashes: "",
    };
  };
  const parsed = memories.map(({ memory }) => toParsed(memory));
  return { trigger: "unscoped", globs: [], memories: parsed, problems, oldHashes: "", imports: [], links: [] };
};
