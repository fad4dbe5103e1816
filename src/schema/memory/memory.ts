import type { TypeOf } from "../codec.js";
import type * as stored from "../stored.js";
import { hasText } from "../text/json.js";
import type { Details } from "./details.js";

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

/** A memory as Nanocoder's store holds it. Anybody may have written the optional fields, so read them with `detailsOf`. */
export interface Memory extends Readonly<Partial<Record<keyof Details | "sourceSessionId", unknown>>> {
  readonly id: string;
  readonly content: string;
  readonly category: string;
  readonly timestamp: string;
  readonly [field: string]: unknown;
}

/** A memory with the fields that `list` adds for display, which are never stored. */
export interface ListedMemory extends Memory {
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
}

export type TrashEntry = TypeOf<typeof stored.trashEntry>;
export type RemovalReason = TrashEntry["reason"];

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
  /** Old versions of the team's memories, which have no trash but the person's. */
  readonly trashed?: ReadonlyArray<{ readonly memory: Memory; readonly reason: RemovalReason }>;
  /** Memories whose text must be erased from every file. */
  readonly purge?: ReadonlyArray<Memory> | "everything";
}

export const isMemory = (value: unknown): value is Memory => hasText(value, "id", "content", "category", "timestamp");

export const withoutDisplay = ({
  stale: _,
  deletedAt: _at,
  deletedAs: _as,
  usedAt: _used,
  global: _global,
  team: _team,
  ...record
}: Memory): ListedMemory => record;

/** When a memory applies. Neither is ever shown to a model. */
export interface Cues {
  /** Globs, from the repository's root. */
  readonly paths?: ReadonlyArray<string> | undefined;
  /** Words that count as the memory's own keywords. */
  readonly when?: ReadonlyArray<string> | undefined;
}

export const purgedPlaceholder = "[purged]";
