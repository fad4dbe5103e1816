import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import { type FileUnreadable, type GitUnavailable, type ReadError, StoreUnreadable } from "../../schema/errors.js";
import { withoutRestored } from "../../schema/memory/changes.js";
import { withUniqueIds } from "../../schema/memory/ids.js";
import { type ParsedStore, parseStore } from "../../schema/memory/store-file.js";
import { type EarlierPool, isNeighbour, type OtherPool } from "../../schema/project.js";
import { comparable } from "../../schema/text/text.js";
import type { MemoryStore, Snapshot } from "../../services/MemoryStore.js";
import type { Machine } from "../../services/Platform.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { cachedReader, readBytes } from "../platform/files.js";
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

export interface StoreLocation {
  readonly file: Effect.Effect<string, GitUnavailable>;
  /** Only the project's pool has an identity, which may have had other pools before. */
  readonly identity?: RepoIdentity["Type"];
}

export const projectStoreLocation: Effect.Effect<StoreLocation, never, RepoIdentity> = Effect.map(
  RepoIdentity,
  (identity) => ({
    file: Effect.map(identity.project, ({ file }) => file),
    identity,
  }),
);

/** The other pools of this project that have memories which the current pool has never had. */
const findEarlierPools = (
  fs: FileSystem,
  identity: RepoIdentity["Type"],
  store: Pick<MemoryStore["Type"], "read" | "deleted">,
): Effect.Effect<ReadonlyArray<EarlierPool>, ReadError> =>
  Effect.gen(function* () {
    const leads: ReadonlyArray<OtherPool> = identity.leads
      ? yield* identity.leads
      : (yield* identity.earlierFiles).map((file) => ({ file }));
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
  }).pipe(Effect.withSpan("MemoryStore.earlierPools"));

/** The half of a store that only reads. */
export const makeStoreReader = ({
  file,
  identity,
}: StoreLocation): Effect.Effect<
  Pick<MemoryStore["Type"], "read" | "deleted" | "earlierPools">,
  never,
  FileSystem | Machine
> =>
  Effect.gen(function* () {
    const fs = yield* FileSystem;
    const readSnapshot = yield* cachedReader(toSnapshot);

    const read = Effect.flatMap(file, (path) => Effect.mapError(readSnapshot(path), asStoreError));
    const deleted = Effect.gen(function* () {
      const { entries } = yield* readTrash(fs, yield* file);
      return withoutRestored(entries, (yield* read).memories);
    }).pipe(Effect.withSpan("MemoryStore.deleted"));

    return {
      read,
      deleted,
      earlierPools: identity ? findEarlierPools(fs, identity, { read, deleted }) : Effect.succeed([]),
    };
  });
