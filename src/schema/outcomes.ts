import type { Memory } from "./memory.js";
import type * as stored from "./stored.js";
import type { TypeOf } from "./stored.js";

interface Done<Tag extends string> {
  readonly _tag: Tag;
  readonly warnings: ReadonlyArray<string>;
}

/** An outcome in which nothing was done. */
interface Refusal<Tag extends string> {
  readonly _tag: Tag;
  readonly message: string;
}

export interface Saved extends Done<"Saved"> {
  readonly memory: Memory;
  readonly evicted: ReadonlyArray<Memory>;
}

export interface AlreadySaved extends Done<"AlreadySaved"> {
  readonly memory: Memory;
}

export interface Deleted extends Done<"Deleted"> {
  readonly memories: ReadonlyArray<Memory>;
  readonly purged: boolean;
}

export interface Cleared extends Done<"Cleared"> {
  readonly count: number;
  readonly purged: boolean;
}

export interface Ambiguous extends Refusal<"Ambiguous"> {
  readonly id: string;
  /** The full ids that the prefix matches. */
  readonly matches: ReadonlyArray<string>;
}

export interface NotFound extends Refusal<"NotFound"> {
  readonly id: string;
}

export interface Restored extends Done<"Restored"> {
  readonly memories: ReadonlyArray<Memory>;
}

export type NothingToRestore = Refusal<"NothingToRestore">;

export interface Edited extends Done<"Edited"> {
  readonly memory: Memory;
}

/** The edit would make this memory say what another one says. */
export interface Duplicate extends Refusal<"Duplicate"> {
  readonly memory: Memory;
}

export interface Confirmed extends Done<"Confirmed"> {
  readonly memories: ReadonlyArray<Memory>;
}

export interface Imported extends Done<"Imported"> {
  readonly added: ReadonlyArray<Memory>;
  readonly updated: ReadonlyArray<Memory>;
  readonly evicted: ReadonlyArray<Memory>;
  readonly unchanged: number;
  /** Memories in the file that were refused, each with the reason. */
  readonly refused: ReadonlyArray<{ readonly id: string; readonly reason: string }>;
}

export interface Accepted extends Done<"Accepted"> {
  readonly number: number;
  readonly memory: Memory;
  readonly evicted: ReadonlyArray<Memory>;
}

export interface AlreadyAccepted extends Refusal<"AlreadyAccepted"> {
  readonly number: number;
}

export interface NoSuchProposal extends Refusal<"NoSuchProposal"> {
  readonly number: number;
}

export type AcceptOutcome = Accepted | AlreadyAccepted | NoSuchProposal;

export type Outcome =
  | Saved
  | AlreadySaved
  | Deleted
  | Cleared
  | Restored
  | Edited
  | Confirmed
  | Imported
  | Ambiguous
  | NotFound
  | NothingToRestore
  | Duplicate
  | AcceptOutcome;

const refusedTags = [
  "Ambiguous",
  "NotFound",
  "NothingToRestore",
  "Duplicate",
  "AlreadyAccepted",
  "NoSuchProposal",
] as const;

export type RefusedOutcome = Extract<Outcome, { readonly _tag: (typeof refusedTags)[number] }>;

export const isRefused = (outcome: Outcome): outcome is RefusedOutcome =>
  refusedTags.some((tag) => tag === outcome._tag);

export interface SharedMemories {
  readonly _tag: "Shared";
  /** As the team's files now hold them. */
  readonly memories: ReadonlyArray<Memory>;
  /** What `all` could not share, each with the reason. Private memories are passed over without one. */
  readonly refused: ReadonlyArray<{ readonly id: string; readonly reason: string }>;
  readonly warnings: ReadonlyArray<string>;
}

export interface TeamStatus extends Omit<MarkdownMemories, "files"> {
  readonly isFollowed: boolean;
  /** The team's folder, where new memories go. */
  readonly file: string;
  /** The files that are read in this checkout, followed or not. */
  readonly files: ReadonlyArray<{ readonly file: string; readonly count: number }>;
  /** The `problems`, as sentences. */
  readonly warnings: ReadonlyArray<string>;
}

export interface Converted {
  readonly _tag: "Converted";
  /** Undefined if the old file held no memory. */
  readonly file: string | undefined;
  readonly count: number;
  readonly warnings: ReadonlyArray<string>;
}

export interface Logged extends Omit<LogEntry, "given" | "leftOut"> {
  /** As they read when they were given. One that neither the store nor the trash holds has no `content`. */
  readonly memories: ReadonlyArray<{ readonly id: string; readonly content?: string }>;
  /** Those that matched and did not fit, as they read now. */
  readonly leftOut?: Logged["memories"];
}

/** Something wrong at a line of a file. The line is counted from 1, and is 0 for the whole file. */
export interface Problem {
  readonly line: number;
  readonly kind: "secret" | "conflict" | "key" | "glob" | "checked" | "left-out";
  /** It never quotes the line, which may be a credential. */
  readonly message: string;
}

export interface ProblemInFile extends Problem {
  readonly file: string;
}

/** The memories of some Markdown files. */
export interface MarkdownMemories {
  /** The same array for as long as the files are unchanged. */
  readonly memories: ReadonlyArray<Memory>;
  /** The hash of each file that was read, by its path. */
  readonly files: ReadonlyMap<string, string>;
  readonly problems: ReadonlyArray<ProblemInFile>;
  /** Markdown that the files link to and that is not read, with the line that would add it. */
  readonly unread: ReadonlyArray<{ readonly file: string; readonly linkedFrom: string; readonly add: string }>;
}

export type LogEntry = TypeOf<typeof stored.logEntry>;
