import * as Arr from "effect/Array";
import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import * as Struct from "effect/Struct";
import { binaryName } from "../../schema/agents/setup.js";
import { FileUnreadable, type MemoryError, type WriteError } from "../../schema/errors.js";
import { withCitation } from "../../schema/memory/details.js";
import type { Memory } from "../../schema/memory/memory.js";
import { type BadLine, readSharedLines } from "../../schema/team/read-lines.js";
import { neverSynced, type SyncState } from "../../schema/team/state.js";
import { writeSharedLines } from "../../schema/team/write-lines.js";
import { counted, shellWord } from "../../schema/text/text.js";
import { Citations } from "../../services/Citations.js";
import type { Reading, Writing } from "../../services/capabilities.js";
import type { OwnPool } from "../../services/Pools.js";
import { type Shared, SharedFile } from "../../services/SharedFile.js";
import { liveAndTrashed, ownPool, poolContents } from "../memories/pools.js";
import { updateStore } from "../memories/update.js";
import { requireEnabled } from "../recall/settings.js";
import { entryOfLine, planSync, type SyncPlan } from "./plan.js";
import { isFollowedFile } from "./settle.js";

export interface SyncResult
  extends Pick<SyncPlan, "cameIn" | "wentOut" | "fromOtherVersion" | "noRoom" | "withheld" | "conflicts"> {
  readonly file: string;
  readonly isNew: boolean;
  readonly dryRun: boolean;
  /** The file is the team's and the person follows it, so nothing was copied. */
  readonly isFollowed?: boolean;
  /** Whether the file's bytes change. */
  readonly rewritten: boolean;
  /** A bad line's text is left out, since it may be a credential. */
  readonly badLines: ReadonlyArray<Omit<BadLine, "text">>;
  readonly warnings: ReadonlyArray<string>;
}

const lostStateWarning =
  "The file that tracks earlier syncs was damaged, so this one starts afresh. A memory that you deleted since the last sync may come in again: check what came in.";

const prepareSync = Effect.fnUntraced(function* (
  pool: OwnPool,
  file: string,
  { text, state }: Shared,
  live: ReadonlyArray<Memory>,
) {
  const { lines, bad, hasHeader } = yield* readSharedLines(file, text);
  if (!hasHeader && bad.length > lines.length) {
    const reason = "it is not a file that sync wrote, so it was left alone. Name another, or use import for an export.";
    return yield* new FileUnreadable({ path: file, reason });
  }
  const [others, [own]] = Arr.partition(yield* poolContents, (contents) => contents.pool.kind === pool.kind);
  const movedAway = new Set(others.flatMap(liveAndTrashed).map(({ id }) => id));
  const plan = planSync(
    { live, trash: own?.trash ?? [], state, movedAway },
    lines.map(entryOfLine),
    DateTime.formatIso(yield* DateTime.now),
  );
  const written = writeSharedLines(text, plan.entries, bad);
  const shared = yield* SharedFile;
  // After a sync with another file, what goes out unchanged came from that one.
  const isSameTeamFile = (yield* shared.isTeamFile(file)) && (yield* shared.isTeamFile(state.file ?? file));
  const result = {
    file,
    isNew: text.trim() === "",
    rewritten: written !== text,
    ...Struct.pick(plan, "cameIn", "wentOut", "noRoom", "withheld", "conflicts"),
    fromOtherVersion: isSameTeamFile ? plan.fromOtherVersion : [],
    badLines: bad.map(({ number, reason }) => ({ number, reason })),
  };
  return { plan, written, result, stateWarnings: state.wasLost ? [lostStateWarning] : [] };
});

/** What `sync` would do. It takes no lock and writes nothing. */
export const previewSync = (pool: OwnPool, named?: string): Effect.Effect<SyncResult, WriteError, Reading> =>
  Effect.gen(function* () {
    const shared = yield* SharedFile;
    const file = yield* shared.locate(named);
    const { memories, warnings } = yield* pool.store.read;
    const { result, stateWarnings } = yield* prepareSync(pool, file, yield* shared.read(pool.kind, file), memories);
    return { ...result, dryRun: true, warnings: [...warnings, ...stateWarnings] };
  }).pipe(Effect.withSpan("previewSync"));

/** Records this clone's file hashes for incoming memories. */
const withCitations = Effect.fnUntraced(function* (put: ReadonlyArray<Memory>, live: ReadonlyArray<Memory>) {
  const texts = new Set(live.map(({ content }) => content));
  const [fresh, known] = Arr.partition(put, ({ content }) => texts.has(content));
  const citations = yield* (yield* Citations).citeEach(fresh.map(({ content }) => content));
  return [...known, ...fresh.map((memory, at) => withCitation(memory, citations[at]))];
});

/**
 * Makes the pool and the file agree. It writes the store, then the file, then the state, so that the next sync can
 * finish whatever a killed process left undone.
 */
export const sync = (pool: OwnPool, named?: string): Effect.Effect<SyncResult, MemoryError, Writing> =>
  Effect.gen(function* () {
    yield* requireEnabled;
    const sharedFile = yield* SharedFile;
    const file = yield* sharedFile.locate(named);
    return yield* sharedFile.modify(pool.kind, file, (shared) =>
      Effect.gen(function* () {
        const { plan, written, result, warnings } = yield* updateStore(pool, (live) =>
          Effect.gen(function* () {
            const outcome = yield* prepareSync(pool, file, shared, live);
            const { put, remove } = outcome.plan;
            const cited = pool.kind === "global" ? put : yield* withCitations(put, live);
            return {
              outcome,
              warnings: outcome.stateWarnings,
              ...(put.length + remove.length > 0 ? { change: { put: cited, remove } } : {}),
            };
          }),
        );
        const after: SyncState = { ...plan.state, file: named === undefined ? undefined : file };
        const state = isSameState(after, shared.state) ? shared.state : after;
        return [
          { ...result, dryRun: false, warnings },
          { text: written, state },
        ] as const;
      }),
    );
  }).pipe(Effect.withSpan("sync"));

const isSameState = (a: SyncState, b: SyncState): boolean =>
  a.file === b.file &&
  a.wasLost === b.wasLost &&
  JSON.stringify([a.revisions, a.deleted]) === JSON.stringify([b.revisions, b.deleted]);

/** For `status`: how many changes wait in the repository's file, and in the one that was named last. */
export const waitingChanges: Effect.Effect<ReadonlyArray<string>, never, Reading> = Effect.gen(function* () {
  const shared = yield* SharedFile;
  const { file } = yield* Effect.orElseSucceed(shared.state("project"), () => neverSynced);
  const pool = yield* ownPool();
  const copied = yield* Effect.filter([undefined, ...(file === undefined ? [] : [file])], (named) =>
    Effect.match(isFollowedFile(named), { onFailure: () => true, onSuccess: (isFollowed) => !isFollowed }),
  );
  const previews = yield* Effect.forEach(copied, (named) =>
    Effect.match(previewSync(pool, named), {
      onFailure: ({ message }) => [message],
      onSuccess: ({ file, cameIn, noRoom, isNew }) =>
        isNew || cameIn.length + noRoom.length === 0
          ? []
          : [
              `${file} holds ${counted(cameIn.length + noRoom.length, "change", "changes")} not yet taken in. ${named ? `Run: ${binaryName} sync ${shellWord(named)}` : `Follow it with: ${binaryName} team on, or copy them with: ${binaryName} sync`}`,
            ],
    }),
  );
  return previews.flat();
});
