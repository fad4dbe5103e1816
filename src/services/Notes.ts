import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import type { Recipient } from "../schema/agents/loaded-notes.js";
import type { FileUnreadable, GitUnavailable } from "../schema/errors.js";
import { detailsOf, notesOf } from "../schema/memory/details.js";
import type { Memory } from "../schema/memory/memory.js";
import type { NotesFile } from "../schema/proposals/proposals.js";
import { lineOf } from "../schema/recall/block.js";
import type { Line } from "../schema/recall/recall.js";
import type { Citations } from "./Citations.js";

export interface NotesRead {
  readonly files: ReadonlyArray<NotesFile>;
  /** What was passed over, and why. */
  readonly warnings: ReadonlyArray<string>;
}

/** The notes that a repository keeps for agents. They are only ever read. */
export class Notes extends Context.Tag("nanocoder-memory/Notes")<
  Notes,
  {
    /** Their paths from the root. */
    readonly tracked: Effect.Effect<ReadonlyArray<string>, GitUnavailable>;
    readonly readTracked: Effect.Effect<NotesRead, GitUnavailable>;
    /** A file or folder that the person named. Undefined for a file that is not named like notes. */
    readonly readAt: (path: string) => Effect.Effect<NotesRead | undefined, GitUnavailable | FileUnreadable>;
    /** Gives a test of whether a glob matches any file of the checkout. */
    readonly matchesFile: Effect.Effect<(glob: string) => boolean, GitUnavailable>;
    /** The notes files that an agent loads, if it works in these folders. */
    readonly filesLoaded: (
      agent: Recipient,
      folders: ReadonlyArray<string>,
    ) => Effect.Effect<ReadonlySet<string>, GitUnavailable>;
    /**
     * Gives a test for the memories that `ForAgent` must not be sent: their line stands in notes that it loads, or has changed
     * in such a file. For Nanocoder's prompts, that is also the project's pool.
     */
    readonly notToSend: (memories: ReadonlyArray<Memory>) => Effect.Effect<(memory: Memory) => boolean, GitUnavailable>;
    /** Those of the memories whose line in the notes has been rewritten or is gone. */
    readonly stale: (memories: ReadonlyArray<Memory>) => Effect.Effect<ReadonlyArray<Memory>, GitUnavailable>;
  }
>() {}

/** The agent that this recall is for. The command line and library hosts have none, and get every memory. */
export class ForAgent extends Context.Reference<ForAgent>()("nanocoder-memory/ForAgent", {
  defaultValue: (): Recipient | undefined => undefined,
}) {}

/** A memory's line for a block, with a warning if its files or its line of notes have changed. */
export const linesWithWarnings = (
  memories: ReadonlyArray<Memory>,
  citations: Citations["Type"],
  notes: Notes["Type"],
  plainLine: (memory: Memory) => Line = lineOf,
): Effect.Effect<ReadonlyArray<Line>, GitUnavailable> =>
  Effect.gen(function* () {
    const staleLines = memories.some(notesOf) ? yield* notes.stale(memories) : [];
    const lines: Array<Line> = [];
    for (const memory of memories) {
      const staleness = detailsOf(memory).git && (yield* citations.staleness(memory));
      const isLineStale = staleLines.includes(memory);
      lines.push(staleness || isLineStale ? lineOf(memory, staleness, isLineStale) : plainLine(memory));
    }
    return lines;
  });
