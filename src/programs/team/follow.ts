import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { ReadError, WriteError } from "../../schema/errors.js";
import { isPinned, isPrivate } from "../../schema/memory/details.js";
import type { Memory } from "../../schema/memory/memory.js";
import { sharesIdOrText } from "../../schema/memory/pools.js";
import { labelsOf, labelText } from "../../schema/team/entries.js";
import { isStampOf, readRevisions } from "../../schema/team/revisions.js";
import type { SyncState } from "../../schema/team/state.js";
import type { TeamFile } from "../../schema/team/team-file.js";
import { textOf } from "../../schema/text/json.js";
import { printable } from "../../schema/text/text.js";
import type { Reading, Writing } from "../../services/capabilities.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import { SharedFile } from "../../services/SharedFile.js";
import { Team } from "../../services/Team.js";
import { WriteAccess } from "../../services/WriteAccess.js";
import { leavePool } from "../memories/move.js";
import { ownPool } from "../memories/pools.js";

export interface TeamStatus {
  readonly isFollowed: boolean;
  readonly file: string;
  /** What the file holds in this checkout, followed or not. */
  readonly memories: ReadonlyArray<Memory>;
  /** The person's own memories that have a team memory's id or text, and so hide it. */
  readonly hiding: ReadonlyArray<Memory>;
  readonly warnings: ReadonlyArray<string>;
}

/** What became of the copies that `sync` had made. */
export interface Handover {
  /** Unchanged copies of lines, now in the trash. */
  readonly trashed: ReadonlyArray<Memory>;
  /** Those of `trashed` that were pinned, while their line is not. */
  readonly lostPins: ReadonlyArray<Memory>;
  /** Team memories that the person deleted after the last `sync`, and that now hold again. */
  readonly unsyncedDeletions: ReadonlyArray<Memory>;
  /** Synced memories that this branch's file lacks. They stay the person's own. */
  readonly notInFile: ReadonlyArray<Memory>;
  /** Memories that the person changed while the team deleted them. They stay too. */
  readonly deletedByTeam: ReadonlyArray<Memory>;
}

export const teamStatus: Effect.Effect<TeamStatus, ReadError, Reading> = Effect.gen(function* () {
  const team = yield* Team;
  const { memories, warnings } = yield* Effect.catchTag(team.read, "FileUnreadable", ({ message }) =>
    Effect.succeed({ memories: [], warnings: [message] }),
  );
  const isFollowed = yield* team.isFollowed;

  const own = (yield* (yield* MemoryStore).read).memories;
  const hiding = isFollowed ? own.filter(sharesIdOrText(memories)) : [];
  return { isFollowed, file: yield* team.path, memories, hiding, warnings };
});

const isUnchanged = (memory: Memory, { revisions }: SyncState): boolean => {
  const [revision = [], labelRevision = []] = readRevisions(textOf(revisions[memory.id])) ?? [];
  return (
    !isPrivate(memory) &&
    isStampOf(revision.at(-1), printable(memory.content).trim()) &&
    isStampOf(labelRevision.at(-1), labelText(labelsOf(memory)))
  );
};

/** Moves the unchanged copies of lines to the trash. They go as "cleared", so that no later `sync` deletes the lines. */
const handOver = Effect.gen(function* () {
  const file = Either.getOrUndefined(yield* Effect.either((yield* Team).read));
  const entries: TeamFile["entries"] = file?.entries ?? new Map();
  const state = yield* (yield* SharedFile).state("project");
  const pool = yield* ownPool();
  const synced = (yield* pool.store.read).memories.filter(({ id }) => Object.hasOwn(state.revisions, id));
  const trashed = synced.filter((memory) => entries.has(memory.id) && isUnchanged(memory, state));
  const warnings = trashed.length === 0 ? [] : yield* leavePool(pool, trashed, "cleared");
  const isDeleted = ({ id }: Memory): boolean => entries.has(id) && entries.get(id)?.content === undefined;
  const handover: Handover = {
    trashed,
    lostPins: trashed.filter(
      (memory) => isPinned(memory) && !isDeleted(memory) && !entries.get(memory.id)?.extras?.pinned,
    ),
    unsyncedDeletions: file?.memories.filter(({ id }) => state.deleted.includes(id)) ?? [],
    notInFile: synced.filter(({ id }) => !entries.has(id)),
    deletedByTeam: synced.filter((memory) => isDeleted(memory) && !trashed.includes(memory)),
  };
  return { ...handover, warnings };
});

const noHandover: Handover = { trashed: [], lostPins: [], unsyncedDeletions: [], notInFile: [], deletedByTeam: [] };

/** Starts or stops following the team's file of this project. It changes no byte of the file. */
export const followTeam = (isOn = true): Effect.Effect<TeamStatus & Handover, WriteError, Writing> =>
  Effect.gen(function* () {
    yield* (yield* WriteAccess).check;
    const team = yield* Team;
    // Following starts first, so that a kill leaves a memory in both pools and not in neither.
    yield* team.setFollowed(isOn);
    const { warnings, ...handover } = isOn ? yield* handOver : { ...noHandover, warnings: [] };
    const status = yield* teamStatus;
    return { ...status, ...handover, warnings: [...status.warnings, ...warnings] };
  }).pipe(Effect.withSpan("followTeam"));
