import { type Fields, hasText } from "./text/json.js";

export const categories = ["architecture", "bugFix", "refactor", "todo", "codingStyle", "project"] as const;
export type Category = (typeof categories)[number];

export const limits = {
  memories: 500,
  /** In a checkout's Markdown. */
  teamMemories: 10_000,
  pins: 50,
  trash: 2000,
  contentLength: 16_000,
  cues: 50,
  cueLength: 200,
  depth: 100,
  notesBytes: 4 * 1024 * 1024,
  notesLines: 50_000,
  promptBytes: 4 * 1024 * 1024,
  fileBytes: 64 * 1024 * 1024,
} as const;

/** The key of a memory's place in Markdown. A symbol survives a copy of the memory, and stays out of its JSON. */
export const markdownSource: unique symbol = Symbol.for("nanocoder-memory/markdownSource");

/** A memory as Nanocoder's store holds it. Anybody may have written the optional fields, so read them with `detailsOf`. */
export interface Memory extends Readonly<Partial<Record<keyof Details | "sourceSessionId", unknown>>> {
  readonly id: string;
  readonly content: string;
  readonly category: string;
  readonly timestamp: string;
  readonly [markdownSource]?: MarkdownSource;
  readonly [field: string]: unknown;
}

/** A memory with the fields that `list` adds for display, which are never stored. */
export interface ListedMemory extends Memory {
  /** For a memory in Markdown: its file, and the line on which it starts. */
  readonly file?: string;
  readonly line?: number;
  readonly stale?: string;
  readonly deletedAt?: string;
  readonly deletedAs?: RemovalReason;
  /** When it was last sent to an agent. Only set when the list is filtered or sorted by use. */
  readonly usedAt?: string;
}

/** Nanocoder's `git` field: the blob hash of each file that a memory names. */
export interface Citation {
  readonly commit: string;
  readonly branch?: unknown;
  readonly files: Readonly<Record<string, string>>;
}

export interface Move {
  readonly from: string;
  /** Shown only to the person: the content does not cite this path, so it stays out of prompts. */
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
  /** Those of `deleted` that may only have moved, in a clone that lacks the history to tell. */
  readonly untraced?: ReadonlyArray<string>;
  /** Those of `deleted` of which git could say nothing. */
  readonly unexplained?: ReadonlyArray<string>;
}

export interface TrashEntry {
  readonly memory: Memory;
  readonly reason: RemovalReason;
  readonly deletedAt: string;
  /** Shared by the entries that one command removed. */
  readonly operation: string;
}

export const removalReasons = ["deleted", "cleared", "evicted", "edited", "undone", "added", "shared"] as const;
export type RemovalReason = (typeof removalReasons)[number];

/** One write, as a difference, so that applying it twice is harmless. */
export interface Change {
  /** New memories, added at the end. */
  readonly append?: ReadonlyArray<Memory>;
  /** Memories that replace the one with their id, or else are inserted in timestamp order. */
  readonly put?: ReadonlyArray<Memory>;
  readonly remove?: ReadonlyArray<Memory>;
  /** Why a removed memory goes to the trash. The default is "deleted". */
  readonly removedAs?: RemovalReason;
  /** Why a replaced memory goes to the trash. The default is "edited". */
  readonly replacedAs?: RemovalReason;
  /** What was added to the team's files, or left them. They have no trash but the person's. */
  readonly trashed?: ReadonlyArray<{ readonly memory: Memory; readonly reason: RemovalReason }>;
  /** Memories whose text must be erased from every file. */
  readonly purge?: ReadonlyArray<Memory> | "everything";
}

export const isMemory = (value: unknown): value is Memory => hasText(value, "id", "content", "category", "timestamp");

/** The memory as a store holds it, without what says where it was found. */
export const withoutDisplay = ({ [markdownSource]: source, ...memory }: Memory): ListedMemory => {
  const { stale, deletedAt, deletedAs, usedAt, global, team, ...stored } = memory;
  const { file, line, ...unplaced } = stored;
  return source ? unplaced : stored;
};

/** When a memory applies. None is ever shown to a model. */
export interface Cues {
  /** Globs, from the repository's root. */
  readonly paths?: ReadonlyArray<string> | undefined;
  /** Words that count as the memory's own keywords. */
  readonly when?: ReadonlyArray<string> | undefined;
  /** The opening words of the commands that it governs. */
  readonly before?: ReadonlyArray<string> | undefined;
}

export const cueNames = ["paths", "when", "before"] as const;

export const purgedPlaceholder = "[purged]";

/** The line of a notes file that release 0.2.0 imported a memory from. `line` is a hash. */
export interface NotesSource {
  readonly file: string;
  readonly line: string;
  /** A hash of the line with the title or lead-in that its meaning also depends on. */
  readonly context?: string | undefined;
  /** Other files that had the same line. */
  readonly alsoIn?: ReadonlyArray<string> | undefined;
}

/** A memory's optional fields, typed. A value of the wrong type counts as absent, and stays in the file. */
export interface Details {
  readonly pinned: boolean;
  readonly private: boolean;
  readonly paths: ReadonlyArray<string>;
  readonly when: ReadonlyArray<string>;
  readonly before: ReadonlyArray<string>;
  readonly git: Citation | undefined;
  readonly notes: NotesSource | undefined;
  /** When it was last edited or confirmed. */
  readonly updatedAt: string | undefined;
  /** When its text last changed. */
  readonly editedAt: string | undefined;
  /** Hashes of its earlier texts, oldest first. */
  readonly was: ReadonlyArray<string>;
}

export interface ParsedMemory {
  readonly fields: Fields & Pick<Memory, "id" | "content" | "category"> & { readonly line: number };
  /** How much of the content is headings and lead-ins, which are not the memory's own lines. */
  readonly prefixLength: number;
  /** The lines on which its `paths` and its `checked` are written, or 0. */
  readonly pathsLine: number;
  readonly checkedLine: number;
  readonly textKey: string;
  /** The hashes that a copy of one of its lines would bear, parted by spaces. */
  readonly oldHashes: string;
}

/** Where a memory stands in Markdown. */
export interface MarkdownSource extends Omit<ParsedMemory, "fields"> {
  readonly file: string;
  readonly line: number;
  /** It is from a nested or scoped notes file, and so is sent only for files that its globs match. */
  readonly isScoped: boolean;
}
