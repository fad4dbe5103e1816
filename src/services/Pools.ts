import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import type { ReadError, WriteError } from "../schema/errors.js";
import { mergePools, type OwnPoolKind, type PoolKind, type PoolMemories } from "../schema/memory/pools.js";
import type { Change, Memory } from "../schema/memory.js";
import type { Converted, LogEntry, ProblemInFile } from "../schema/outcomes.js";
import type { MemoryStore, Snapshot } from "./MemoryStore.js";
import type { WriteAccess } from "./WriteAccess.js";

/** What the person has not been told yet about the team's memories in a checkout. */
export type TeamNews =
  | { readonly _tag: "NotFollowed"; readonly memories: ReadonlyArray<Memory> }
  /** They began to follow before notes were read. */
  | { readonly _tag: "NotesAreRead"; readonly files: ReadonlyArray<string> }
  | {
      readonly _tag: "Changed";
      readonly files: ReadonlyArray<string>;
      readonly problems: ReadonlyArray<ProblemInFile>;
    };

/** Whether the person follows the team's memories, and the writes to them. Paths are from the project's root. */
export interface Team {
  readonly isFollowed: Effect.Effect<boolean>;
  readonly setFollowed: (isOn: boolean) => Effect.Effect<void, WriteError, WriteAccess>;
  /** Gives each piece of news once. */
  readonly takeNews: (root: string) => Effect.Effect<TeamNews | undefined>;
  /** Makes a change to the team's pool, and gives what to tell the person. It writes only in the team's folder. */
  readonly write: (change: Change) => Effect.Effect<ReadonlyArray<string>, WriteError, WriteAccess>;
  /** Rewrites one file of the team's folder, and gives its old text. "" stands for no file. */
  readonly editFile: (file: string, edit: (text: string) => string) => Effect.Effect<string, WriteError, WriteAccess>;
  /** Rewrites the file of an earlier release as Markdown, and removes it. Undefined if there is none. */
  readonly convert: Effect.Effect<Converted | undefined, WriteError, WriteAccess>;
}

/** A set of memories, and the store that holds it. */
export interface Pool {
  readonly kind: PoolKind;
  readonly store: MemoryStore["Type"];
}

/** What was sent to agents. It is only a record, so its failures are ignored. */
export interface UseLog {
  /** Oldest first. The project's log has all that was sent here, and the global pool's has its use in any project. */
  readonly read: (pool: OwnPoolKind) => Effect.Effect<ReadonlyArray<LogEntry>>;
  readonly add: (entry: Omit<LogEntry, "time" | "given">, sent: ReadonlyArray<Memory>) => Effect.Effect<void>;
}

/** The project's, the team's and the global pool. */
export class Pools extends Context.Tag("nanocoder-memory/Pools")<
  Pools,
  {
    /** The pool that a new memory of this kind goes to. */
    readonly of: (kind: PoolKind) => Pool;
    /** The pools that recall reads, the nearest first. The team's is among them only while the person follows it. */
    readonly visible: Effect.Effect<ReadonlyArray<Pool>, ReadError>;
    /** The same for another worktree of the project, which has its own team memories. */
    readonly visibleIn: (root: string) => Effect.Effect<ReadonlyArray<Pool>, ReadError>;
    readonly team: Team;
    readonly useLog: UseLog;
  }
>() {}

/** The memories of several pools as one list. Only a failure of the project's pool is an error. */
export const readPools = Effect.fnUntraced(function* (
  pools: ReadonlyArray<Pool>,
): Effect.fn.Return<Snapshot, ReadError> {
  const lists: Array<PoolMemories> = [];
  const warnings: Array<string> = [];
  for (const { kind, store } of pools) {
    const snapshot = yield* kind === "project" ? store.read : Effect.catchAll(store.read, asWarning);
    lists.push({ kind, memories: snapshot.memories });
    warnings.push(...snapshot.warnings);
  }
  return { memories: mergePools(lists), warnings };
});

const asWarning = ({ message }: ReadError): Effect.Effect<Snapshot> =>
  Effect.succeed({ memories: [], warnings: [message] });
