import { randomUUID } from "node:crypto";
import { dirname } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import {
  type FileUnreadable,
  type GitUnavailable,
  type ReadError,
  StoreUnreadable,
  WriteFailed,
} from "../../schema/errors.js";
import {
  addToTrash,
  applyChange,
  isTeamBackup,
  remainingChange,
  withoutRestored,
} from "../../schema/memory/changes.js";
import { withUniqueIds } from "../../schema/memory/ids.js";
import { sharesIdOrText } from "../../schema/memory/pools.js";
import { type Change, limits, type Memory } from "../../schema/memory.js";
import { type EarlierPool, isNeighbour } from "../../schema/project.js";
import { comparable, counted } from "../../schema/text/text.js";
import { FileLock, type Lease } from "../../services/FileLock.js";
import { type Decision, MemoryStore, type Snapshot } from "../../services/MemoryStore.js";
import type { Machine } from "../../services/Platform.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { replaceFile } from "../platform/atomic-file.js";
import { cachedReader, makePrivateDirectory, readBytes } from "../platform/files.js";
import { purgeSideFiles } from "./purge.js";
import { type ParsedStore, parseStore } from "./store-file.js";
import { copyAside, emptyTrash, readTrash, type Trash, writeTrash } from "./trash.js";

const asStoreError = ({ path, reason }: FileUnreadable): StoreUnreadable => new StoreUnreadable({ path, reason });

const parsePool = (bytes: Uint8Array = new Uint8Array()): ParsedStore => {
  const parsed = parseStore(bytes);
  return { ...parsed, memories: withUniqueIds(parsed.memories) };
};

const toSnapshot = (bytes: Uint8Array | undefined, file: string): Snapshot => {
  const { memories, damage } = parsePool(bytes);
  return { memories, warnings: damage ? [`${file} ${damage}. The next write keeps a copy of it and repairs it.`] : [] };
};

export interface StoreLocation {
  readonly file: Effect.Effect<string, GitUnavailable>;
  /** Only the project's pool has an identity, which may have had other pools before. */
  readonly identity?: RepoIdentity["Type"];
}

const projectStoreLocation: Effect.Effect<StoreLocation, never, RepoIdentity> = Effect.map(
  RepoIdentity,
  (identity) => ({
    file: Effect.map(identity.project, ({ file }) => file),
    identity,
  }),
);

/** The other pools of this project that have memories which the current pool has never had. */
const findEarlierPools = Effect.fn("MemoryStore.earlierPools")(function* (
  fs: FileSystem,
  identity: RepoIdentity["Type"],
  store: Pick<MemoryStore["Type"], "read" | "deleted">,
): Effect.fn.Return<ReadonlyArray<EarlierPool>, ReadError> {
  const leads = yield* identity.otherPools;
  if (leads.length === 0) return [];
  const { memories } = yield* store.read;
  const everStored = [...memories, ...(yield* store.deleted).map(({ memory }) => memory)];
  const known = new Set(everStored.map(({ content }) => comparable(content)));
  const pools: Array<EarlierPool> = [];
  for (const lead of leads) {
    if (memories.length > 0 && isNeighbour(lead)) continue;
    const bytes = yield* Effect.orElseSucceed(readBytes(fs, lead.file), () => undefined);
    const theirs = parseStore(bytes ?? new Uint8Array()).memories;
    const count = theirs.filter(({ content }) => !known.has(comparable(content))).length;
    if (count > 0) pools.push({ ...lead, count });
  }
  return pools;
});

const serialise = (path: string, memories: ReadonlyArray<Memory>): Effect.Effect<Uint8Array, WriteFailed> =>
  Effect.try({
    try: () => Buffer.from(JSON.stringify(memories, null, 2)),
    catch: () => new WriteFailed({ path, reason: "a memory is nested too deeply. Delete that memory." }),
  }).pipe(
    Effect.filterOrFail(
      (bytes) => bytes.length <= limits.fileBytes,
      () => new WriteFailed({ path, reason: "it would be over 64 MB. Delete some memories first." }),
    ),
  );

export const makeJsonStore = Effect.fnUntraced(function* (
  location: StoreLocation,
): Effect.fn.Return<MemoryStore["Type"], never, FileSystem | FileLock | Machine> {
  const fs = yield* FileSystem;
  const lock = yield* FileLock;
  const { identity } = location;
  const readSnapshot = yield* cachedReader(toSnapshot);
  const read = Effect.flatMap(location.file, (path) => Effect.mapError(readSnapshot(path), asStoreError));
  const deleted = Effect.gen(function* () {
    const { entries } = yield* readTrash(fs, yield* location.file);
    return withoutRestored(entries, (yield* read).memories);
  }).pipe(Effect.withSpan("MemoryStore.deleted"));
  const earlierPools = identity ? findEarlierPools(fs, identity, { read, deleted }) : Effect.succeed([]);

  const trashOrEmpty = (file: string): Effect.Effect<Trash> =>
    Effect.orElseSucceed(readTrash(fs, file), () => emptyTrash);

  /** The store is written last, so that whatever it loses is already in the trash or a backup. */
  const commit = Effect.fnUntraced(function* (
    lease: Lease,
    file: string,
    bytes: Uint8Array,
    { memories: before, lossless, damage }: ParsedStore,
    change: Change,
  ) {
    const { memories, displaced } = applyChange(before, change);
    const written = yield* serialise(file, memories);
    const { purge = [] } = change;
    const copy = lossless || purge === "everything" ? undefined : yield* copyAside(fs, lease, file, bytes);

    const purges = purge === "everything" || purge.length > 0;
    let lost = 0;
    let trash = purge === "everything" ? emptyTrash : undefined;

    if (purge !== "everything" && (purges || displaced.length > 0)) {
      const { entries: old, ...rest } = yield* readTrash(fs, file);
      const stamp = { deletedAt: DateTime.formatIso(yield* DateTime.now), operation: randomUUID() };
      const isPurged = sharesIdOrText(purge);
      const earlier = withoutRestored(old, before);
      const kept = new Set(
        addToTrash(
          earlier,
          displaced.map((entry) => ({ ...entry, ...stamp })),
        ),
      );
      lost = earlier.filter((entry) => !kept.has(entry) && !isTeamBackup(entry)).length;
      trash = { ...rest, entries: [...kept].filter(({ memory }) => !purges || !isPurged(memory)) };
    }
    if (trash) yield* writeTrash(fs, lease, file, purges ? { ...trash, lastPurge: randomUUID() } : trash);
    if (purges) yield* purgeSideFiles(fs, lease, file, purge);
    const trashAfter = yield* trashOrEmpty(file);
    yield* replaceFile(fs, lease, file, written);
    const repair = `${file} ${damage}. It has been repaired, and the old bytes are kept in ${copy}`;
    const overflow = `The trash is full, so ${counted(lost, "older memory is", "older memories are")} gone for good.`;
    return { notes: [...(damage && copy ? [repair] : []), ...(lost > 0 ? [overflow] : [])], trash: trashAfter };
  });

  const update = Effect.fn("MemoryStore.update")(function* <Outcome extends object, E, R>(
    decide: (memories: ReadonlyArray<Memory>) => Effect.Effect<Decision<Outcome>, E, R>,
  ) {
    const file = yield* location.file;
    yield* makePrivateDirectory(fs, dirname(file));
    let stored: (Decision<Outcome> & { warnings: ReadonlyArray<string>; trash: Trash }) | undefined;

    /** The change to retry, minus what others have deleted since. After a purge, nothing is safe to write again. */
    const decisionToRetry = (first: NonNullable<typeof stored>): Effect.Effect<Decision<Outcome>> =>
      Effect.map(trashOrEmpty(file), ({ entries, lastPurge }) => {
        const { change, trash, ...decision } = first;
        if (change === undefined || lastPurge !== trash.lastPurge) return decision;
        const seen = new Set(trash.entries.map(({ operation }) => operation));
        const since = entries.filter(({ operation }) => !seen.has(operation));
        return { ...decision, change: remainingChange(change, since) };
      });

    const write = Effect.fnUntraced(function* (lease: Lease) {
      const bytes = (yield* Effect.mapError(readBytes(fs, file), asStoreError)) ?? new Uint8Array();
      const parsed = parsePool(bytes);
      const decision = yield* stored ? decisionToRetry(stored) : decide(parsed.memories);
      const { outcome, change, warnings = [] } = decision;
      if (change === undefined) return { ...outcome, warnings: [...(yield* read).warnings, ...warnings] };
      const { notes, trash } = yield* commit(lease, file, bytes, parsed, change);
      stored = { ...decision, warnings: [...notes, ...warnings], trash };
      // Nanocoder may have broken the lock and read the store just before the rename. Then the change is made again.
      yield* Effect.catchTag(lease.confirm, "WriteFailed", () => Effect.void);
      if (identity) yield* identity.noteUse;
      return { ...outcome, warnings: stored.warnings };
    });
    return yield* Effect.catchAll(lock.withLock(file, write), (error) =>
      stored ? Effect.succeed({ ...stored.outcome, warnings: stored.warnings }) : Effect.fail(error),
    );
  });

  return MemoryStore.of({ read, deleted, earlierPools, update, newId: Effect.sync(randomUUID) });
});

/** Nanocoder's file, with our trash beside it. */
export const layerJsonFile: Layer.Layer<MemoryStore, never, FileSystem | FileLock | Machine | RepoIdentity> =
  Layer.effect(MemoryStore, Effect.flatMap(projectStoreLocation, makeJsonStore));
