import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import type { Recipient } from "../schema/agents.js";
import type { FileUnreadable, GitUnavailable } from "../schema/errors.js";
import { detailsOf, notesOf } from "../schema/memory/details.js";
import type { Memory } from "../schema/memory.js";
import type { MarkdownMemories, Problem } from "../schema/outcomes.js";
import type { NotesFile } from "../schema/proposals.js";
import { lineOf } from "../schema/recall/block.js";
import type { Line } from "../schema/recall/recall.js";
import { Citations } from "./Citations.js";

/** What an agent has loaded from its own notes. */
export interface Loaded {
  readonly files: ReadonlySet<string>;
  /** Whether a memory's text, or the line that it was imported from, stands in one of them. */
  readonly has: (memory: Memory) => boolean;
}

export interface NotesRead {
  readonly files: ReadonlyArray<NotesFile>;
  /** What was passed over, and why. */
  readonly warnings: ReadonlyArray<string>;
}

/** Reads memories from Markdown where it lies. `root` is a worktree's. A file that cannot be read is a problem, and no failure. */
export class Markdown extends Context.Tag("nanocoder-memory/Markdown")<
  Markdown,
  {
    /** The team's memories in a checkout, followed or not. */
    readonly readTeam: (root: string) => Effect.Effect<MarkdownMemories>;
    /** The same without the notes that agents keep, and without starting git. */
    readonly readTeamFolder: (root: string) => Effect.Effect<MarkdownMemories>;
    /** The person's own, from Nanocoder's config folder. */
    readonly readGlobal: Effect.Effect<MarkdownMemories>;
    /** What an agent loads at its start, and on reading these files. */
    readonly loadedBy: (agent: Recipient, root: string, filesRead: ReadonlyArray<string>) => Effect.Effect<Loaded>;
    /** Those of the imported copies whose line in the notes has been rewritten or is gone. */
    readonly staleCopies: (root: string, memories: ReadonlyArray<Memory>) => Effect.Effect<ReadonlyArray<Memory>>;
    /** A file or folder that the person named. Undefined for a file that is not named like notes. */
    readonly readAt: (path: string) => Effect.Effect<NotesRead | undefined, GitUnavailable | FileUnreadable>;
    /** Memories in our format. */
    readonly format: (memories: ReadonlyArray<Memory>) => Effect.Effect<string>;
    /** The memories of a JSON Lines file that an earlier release wrote. Undefined for any other text. */
    readonly parseOldFile: (
      text: string,
    ) => Effect.Effect<
      (Pick<MarkdownMemories, "memories"> & { readonly problems: ReadonlyArray<Problem> }) | undefined
    >;
  }
>() {}

/** Each memory's line for a block, with a warning if its files or its imported line have changed. */
export const linesWithWarnings = Effect.fnUntraced(function* (
  root: string,
  memories: ReadonlyArray<Memory>,
  plainLine: (memory: Memory) => Line = lineOf,
) {
  const citations = yield* Citations;
  const markdown = yield* Markdown;
  const staleLines = memories.some(notesOf) ? yield* markdown.staleCopies(root, memories) : [];
  const lines: Array<Line> = [];
  for (const memory of memories) {
    const staleness = detailsOf(memory).git && (yield* citations.staleness(memory, root));
    const isLineStale = staleLines.includes(memory);
    lines.push(staleness || isLineStale ? lineOf(memory, staleness, isLineStale) : plainLine(memory));
  }
  return lines;
});
