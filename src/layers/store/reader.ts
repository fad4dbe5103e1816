import * as Effect from "effect/Effect";
import { type FileUnreadable, StoreUnreadable } from "../../schema/errors.js";
import { withoutRestored } from "../../schema/memory/changes.js";
import { withUniqueIds } from "../../schema/memory/ids.js";
import { type ParsedStore, parseStore } from "../../schema/memory/store-file.js";
import { Files } from "../../services/Files.js";
import type { Machine } from "../../services/Machine.js";
import type { MemoryStore, Snapshot } from "../../services/MemoryStore.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { cachedReader } from "../platform/files.js";
import { findEarlierPools } from "./earlier-pools.js";
import { readTrash } from "./trash.js";

export const asStoreError = ({ path, reason }: FileUnreadable): StoreUnreadable =>
  new StoreUnreadable({ path, reason });

export const parsePool = (bytes: Uint8Array = new Uint8Array()): ParsedStore => {
  const parsed = parseStore(bytes);
  return { ...parsed, memories: withUniqueIds(parsed.memories) };
};

const toSnapshot = (bytes: Uint8Array | undefined, file: string): Snapshot => {
  const { memories, damage } = parsePool(bytes);
  return { memories, warnings: damage ? [`${file} ${damage}. The next write keeps a copy of it and repairs it.`] : [] };
};

/** The half of the store that only reads. */
export const makeStoreReader: Effect.Effect<
  Pick<MemoryStore["Type"], "read" | "deleted" | "earlierPools">,
  never,
  Files | Machine | RepoIdentity
> = Effect.gen(function* () {
  const fs = yield* Files;
  const identity = yield* RepoIdentity;
  const readSnapshot = yield* cachedReader(toSnapshot);

  const read = Effect.flatMap(identity.project, ({ file }) => Effect.mapError(readSnapshot(file), asStoreError));

  const deleted = Effect.gen(function* () {
    const { entries } = yield* readTrash(fs, (yield* identity.project).file);
    return withoutRestored(entries, (yield* read).memories);
  }).pipe(Effect.withSpan("MemoryStore.deleted"));

  return { read, deleted, earlierPools: findEarlierPools(fs, identity, { read, deleted }) };
});
