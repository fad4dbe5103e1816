import { isRecord, isString } from "effect/Predicate";
import type { TypeOf } from "../codec.js";
import type * as stored from "../stored.js";
import { type Fields, hasText, itemsOf, textOf } from "../text/json.js";

export const categories = ["architecture", "bugFix", "refactor", "todo", "codingStyle", "project"] as const;
export type Category = (typeof categories)[number];

export const limits = {
  memories: 500,
  pins: 50,
  trash: 2000,
  contentLength: 16_000,
  cues: 50,
  cueLength: 200,
  depth: 100,
  notesBytes: 4 * 1024 * 1024,
  promptBytes: 4 * 1024 * 1024,
  fileBytes: 64 * 1024 * 1024,
} as const;

/** A record of Nanocoder's store. Unknown fields are kept as found. */
export interface Memory extends TypeOf<typeof stored.memory> {}

/** A record with what `list` adds for display, which is never stored. */
export interface ListedMemory extends Memory {
  readonly stale?: string;
  readonly deletedAt?: string;
  readonly deletedAs?: RemovalReason;
  /** When an agent was last given it, where the list was asked about use. */
  readonly usedAt?: string;
}

/** Nanocoder's `git` field: the blob hash of each file that a memory names. */
export type Citation = TypeOf<typeof stored.citation>;

export interface Move {
  readonly from: string;
  /** For the person only: the content does not cite it, so it stays out of prompts. */
  readonly to: string;
}

export interface Staleness {
  readonly commit: string;
  readonly changed: ReadonlyArray<string>;
  /** Every file that is missing, for whatever reason. */
  readonly deleted: ReadonlyArray<string>;
  /** Those of `deleted` that have a new path. */
  readonly moved?: ReadonlyArray<Move>;
  /** Those of `deleted` that only another branch has. */
  readonly elsewhere?: ReadonlyArray<string>;
}

export type TrashEntry = TypeOf<typeof stored.trashEntry>;
export type RemovalReason = TrashEntry["reason"];

/** One write, as a difference, so that applying it twice is harmless. */
export interface Change {
  /** New records, added at the end. */
  readonly append?: ReadonlyArray<Memory>;
  /** Records that take the place of the one with their id, or else their place in time. */
  readonly put?: ReadonlyArray<Memory>;
  readonly remove?: ReadonlyArray<Memory>;
  /** Why a removed record goes to the trash. The default is "deleted". */
  readonly removedAs?: RemovalReason;
  /** Why a replaced record goes to the trash. The default is "edited". */
  readonly replacedAs?: RemovalReason;
  /** Records whose text must leave every file. */
  readonly purge?: ReadonlyArray<Memory> | "everything";
}

// The hook's shortcut loads no codec, so it needs these two. A test holds them equal to the codecs.
export const isMemory = (value: unknown): value is Memory => hasText(value, "id", "content", "category", "timestamp");

export const isCitation = (value: unknown): value is Citation =>
  hasText(value, "commit") && isRecord(value.files) && Object.values(value.files).every(isString);

export const withoutDisplay = ({
  stale: _,
  deletedAt: _at,
  deletedAs: _as,
  usedAt: _used,
  global: _global,
  ...record
}: Memory): ListedMemory => record;

export const isPinned = (memory: Memory): boolean => memory.pinned === true;

/** When the record was last saved, edited or confirmed. */
export const lastTouched = (memory: Memory): string =>
  typeof memory.updatedAt === "string" ? memory.updatedAt : memory.timestamp;

/** When a memory applies. Neither is ever shown to a model. */
export interface Cues {
  /** Globs, from the repository's root. */
  readonly paths?: ReadonlyArray<string> | undefined;
  /** Words that count as the memory's own keywords. */
  readonly when?: ReadonlyArray<string> | undefined;
}

const cuesIn = (field: unknown): ReadonlyArray<string> =>
  (isString(field) ? [field] : itemsOf(field))
    .filter(isString)
    .filter((cue) => cue !== "" && cue.length <= limits.cueLength)
    .slice(0, limits.cues);

export const pathsOf = ({ paths }: Fields): ReadonlyArray<string> => (paths === undefined ? [] : cuesIn(paths));

export const whenOf = ({ when }: Fields): ReadonlyArray<string> => (when === undefined ? [] : cuesIn(when));

export const hasCues = (memory: Memory): boolean => pathsOf(memory).length + whenOf(memory).length > 0;

/** The line of a notes file that a memory was made from. */
export const notesOf = ({ notes }: Fields): { readonly file: string; readonly line: string } | undefined =>
  hasText(notes, "file", "line") ? { file: textOf(notes.file), line: textOf(notes.line) } : undefined;

export const withoutNotes = ({ notes: _, ...memory }: Memory): Memory => memory;

export const isPrivate = (memory: Memory): boolean => memory.private === true;

/** Set on what is recalled from the person's own pool. It is never stored. */
export const isGlobal = (memory: Memory): boolean => memory.global === true;

/** The commas keep two cues from being read as one compound. */
export const searchedText = (memory: Memory): string =>
  memory.when === undefined ? memory.content : [memory.content, ...whenOf(memory)].join(" , ");

export const purgedMark = "[purged]";
