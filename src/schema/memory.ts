import { isRecord, isString } from "effect/Predicate";
import { hasText } from "./json.js";

export const categories = ["architecture", "bugFix", "refactor", "todo", "codingStyle", "project"] as const;
export type Category = (typeof categories)[number];

export const limits = {
  memories: 500,
  pins: 50,
  trash: 2000,
  contentLength: 16_000,
  depth: 100,
  notesBytes: 4 * 1024 * 1024,
  promptBytes: 4 * 1024 * 1024,
  fileBytes: 64 * 1024 * 1024,
} as const;

/** A record of Nanocoder's store. Other fields (`pinned`, `git`, `updatedAt`, unknown ones) are kept as found. */
export interface Memory {
  readonly id: string;
  readonly content: string;
  readonly category: string;
  readonly timestamp: string;
  readonly [field: string]: unknown;
}

/** Nanocoder's `git` field: the blob hash of each file that a memory names. */
export interface Citation {
  readonly commit: string;
  readonly branch?: string;
  readonly files: Readonly<Record<string, string>>;
}

export interface Move {
  readonly from: string;
  /** For the person only: the content does not cite it, so it stays out of prompts. */
  readonly to: string;
}

export interface Drift {
  readonly commit: string;
  readonly changed: ReadonlyArray<string>;
  /** Every file that is missing, for whatever reason. */
  readonly deleted: ReadonlyArray<string>;
  /** Those of `deleted` that have a new path. */
  readonly moved?: ReadonlyArray<Move>;
  /** Those of `deleted` that only another branch has. */
  readonly elsewhere?: ReadonlyArray<string>;
}

const removalReasons = ["deleted", "cleared", "evicted", "edited", "undone"] as const;
export type RemovalReason = (typeof removalReasons)[number];

export interface TrashEntry {
  readonly memory: Memory;
  readonly reason: RemovalReason;
  readonly deletedAt: string;
  /** Shared by the entries that one command removed. */
  readonly operation: string;
}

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

// Plain guards, because these run on every prompt, and loading a schema library would slow a hook by a tenth.
export const isMemory = (value: unknown): value is Memory => hasText(value, "id", "content", "category", "timestamp");

export const isCitation = (value: unknown): value is Citation =>
  hasText(value, "commit") && isRecord(value.files) && Object.values(value.files).every(isString);

export const isTrashEntry = (value: unknown): value is TrashEntry =>
  hasText(value, "deletedAt", "operation") &&
  isMemory(value.memory) &&
  removalReasons.some((reason) => reason === value.reason);

export const isPinned = (memory: Memory): boolean => memory.pinned === true;

/** When the record was last saved, edited or confirmed. */
export const lastTouched = (memory: Memory): string =>
  typeof memory.updatedAt === "string" ? memory.updatedAt : memory.timestamp;
