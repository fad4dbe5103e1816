import { randomUUID } from "node:crypto";
import { dirname } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { type FileUnreadable, type GitUnavailable, StoreUnreadable } from "../../schema/errors.js";
import { applyChange, remainingChange, withoutRestored } from "../../schema/memory/changes.js";
import { withUniqueIds } from "../../schema/memory/ids.js";
import type { Change, Memory } from "../../schema/memory.js";
import { type EarlierPool, isNeighbour } from "../../schema/project.js";
import { comparable, counted } from "../../schema/text/text.js";
import { FileLock, type Lease } from "../../services/FileLock.js";
import { type Decision, MemoryStore, type Snapshot } from "../../services/MemoryStore.js";
import type { Machine } from "../../services/Platform.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { replaceFile } from "../platform/atomic-file.js";
import { cachedReader, makePrivateDirectory, readBytes } from "../platform/files.js";
import { purgeSideFiles } from "./purge.js";
import { encodeStore, type ParsedStore, parseStore } from "./store-file.js";
import { copyAside, readTrash, readTrashOrEmpty, type Trash, updateTrash } from "./trash.js";

const asStoreError = ({ path, reason }: FileUnreadable): StoreUnreadable => new StoreUnreadable({ path, reason });

const parsePool = (bytes: Uint8Array = new Uint8Array()): ParsedStore => {
  const parsed = parseStore(bytes);
  return { ...parsed, memories: withUniqueIds(parsed.memories) };
};

const toSnapshot = (bytes: Uint8Array | undefined, file: string): Snapshot => {
  const { memories, damage } = parsePool(bytes);
  return { memories, warnings: damage ? [`${file} ${damage}. The next write keeps a copy of it and repairs it.`] : [] };
};

/** Writes one change, with the lock held. The store is written last, so whatever it loses is already in the trash or a copy. */
const commit = Effect.fnUntraced(function* (
  fs: FileSystem,
  lease: Lease,
  file: string,
  before: ParsedStore & { readonly bytes: Uint8Array },
  change: Change,
) {
  const { purge = [] } = change;
  const { memories, displaced } = applyChange(before.memories, change);
  const encoded = yield* encodeStore(file, memories);
  const warnings: Array<string> = [];

  if (!before.lossless && purge !== "everything") {
    const copy = yield* copyAside(fs, lease, file, before.bytes);
    if (before.damage)
      warnings.push(`${file} ${before.damage}. It has been repaired, and the old bytes are kept in ${copy}`);
  }
  const lost = yield* updateTrash(fs, lease, file, { live: before.memories, displaced, purge });
  if (lost > 0)
    warnings.push(`The trash is full, so ${counted(lost, "older memory is", "older memories are")} gone for good.`);
  if (purge === "everything" || purge.length > 0) yield* purgeSideFiles(fs, lease, file, purge);

  const trash = yield* readTrashOrEmpty(fs, file);
  yield* replaceFile(fs, lease, file, encoded);
  return { warnings, trash };
});

/** A decision that has reached the disk, and the trash as it was at that moment. */
interface Committed<Outcome> extends Required<Decision<Outcome>> {
  readonly trash: Trash;
}

/** What to write again after losing the lock. It must not bring back a memory that another writer has deleted since. */
const decisionToRepeat = <Outcome>(
  { change, trash, ...rest }: Committed<Outcome>,
  trashNow: Trash,
): Decision<Outcome> => {
  // A purge leaves no trace of what it removed, so nothing is safe to write again.
  if (trashNow.lastPurge !== trash.lastPurge) return rest;
  const known = new Set(trash.entries.map(({ operation }) => operation));
  const deletedSince = trashNow.entries.filter(({ operation }) => !known.has(operation));
  return { ...rest, change: remainingChange(change, deletedSince) };
};

/** A pool in one JSON file. `afterWrite` runs after each change, with the lock still held. */
export const makeJsonStore = Effect.fnUntraced(function* (
  location: Effect.Effect<string, GitUnavailable>,
  afterWrite: RepoIdentity["Type"]["noteUse"] = Effect.void,
): Effect.fn.Return<MemoryStore["Type"], never, FileSystem | FileLock | Machine> {
  const fs = yield* FileSystem;
  const lock = yield* FileLock;
  const readSnapshot = yield* cachedReader(toSnapshot);

  const read = Effect.flatMap(location, (file) => Effect.mapError(readSnapshot(file), asStoreError));

  const deleted = Effect.gen(function* () {
    const { entries } = yield* readTrash(fs, yield* location);
    return withoutRestored(entries, (yield* read).memories);
  }).pipe(Effect.withSpan("MemoryStore.deleted"));

  const update = Effect.fn("MemoryStore.update")(function* <Outcome extends object, E, R>(
    decide: (memories: ReadonlyArray<Memory>) => Effect.Effect<Decision<Outcome>, E, R>,
  ) {
    const file = yield* location;
    yield* makePrivateDirectory(fs, dirname(file));

    // `withLock` runs `attempt` again whenever the lock is lost. Once a change is on the disk, it is not decided again.
    let committed: Committed<Outcome> | undefined;
    const attempt = Effect.fnUntraced(function* (lease: Lease) {
      const bytes = (yield* Effect.mapError(readBytes(fs, file), asStoreError)) ?? new Uint8Array();
      const before = { ...parsePool(bytes), bytes };
      const decision = committed
        ? decisionToRepeat(committed, yield* readTrashOrEmpty(fs, file))
        : yield* decide(before.memories);
      const { outcome, change, warnings = [] } = decision;
      if (change === undefined) return { ...outcome, warnings: [...(yield* read).warnings, ...warnings] };

      const written = yield* commit(fs, lease, file, before, change);
      committed = { outcome, change, warnings: [...written.warnings, ...warnings], trash: written.trash };
      // Nanocoder may have broken the lock and read the store just before our rename, and would then overwrite the change.
      // So we check the lock once more. If it is lost, `confirm` fails and `withLock` runs `attempt` again.
      yield* Effect.catchTag(lease.confirm, "WriteFailed", () => Effect.void);
      yield* afterWrite;
      return { ...outcome, warnings: committed.warnings };
    });

    // A failure after the change is on the disk is not reported, since the change was made.
    return yield* Effect.catchAll(lock.withLock(file, attempt), (error) =>
      committed ? Effect.succeed({ ...committed.outcome, warnings: committed.warnings }) : Effect.fail(error),
    );
  });

  return MemoryStore.of({ read, deleted, update, earlierPools: Effect.succeed([]), newId: Effect.sync(randomUUID) });
});

const makeProjectStore = Effect.gen(function* () {
  const fs = yield* FileSystem;
  const identity = yield* RepoIdentity;
  const location = Effect.map(identity.project, ({ file }) => file);
  const store = yield* makeJsonStore(location, identity.noteUse);

  /** The other pools of this project that have memories which the current pool has never had. */
  const earlierPools = Effect.gen(function* () {
    const candidates = yield* identity.otherPools;
    if (candidates.length === 0) return [];
    const { memories } = yield* store.read;
    const everStored = [...memories, ...(yield* store.deleted).map(({ memory }) => memory)];
    const known = new Set(everStored.map(({ content }) => comparable(content)));
    const pools: Array<EarlierPool> = [];
    for (const pool of candidates) {
      if (memories.length > 0 && isNeighbour(pool)) continue;
      const bytes = yield* Effect.orElseSucceed(readBytes(fs, pool.file), () => undefined);
      const theirs = parseStore(bytes ?? new Uint8Array()).memories;
      const count = theirs.filter(({ content }) => !known.has(comparable(content))).length;
      if (count > 0) pools.push({ ...pool, count });
    }
    return pools;
  }).pipe(Effect.withSpan("MemoryStore.earlierPools"));

  return MemoryStore.of({ ...store, earlierPools });
});

/** Nanocoder's file, with our trash beside it. */
export const layerJsonFile: Layer.Layer<MemoryStore, never, FileSystem | FileLock | Machine | RepoIdentity> =
  Layer.effect(MemoryStore, makeProjectStore);
