import { dirname, join } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import {
  type FileUnreadable,
  type GitUnavailable,
  LockTimeout,
  type ReadError,
  type WriteError,
  type WriteFailed,
} from "../../schema/errors.js";
import { decodeLossily } from "../../schema/files.js";
import type { OwnPoolKind } from "../../schema/memory/pools.js";
import type { Codec } from "../../schema/stored.js";
import { FileLock, type Lease } from "../../services/FileLock.js";
import { Machine } from "../../services/Platform.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { replaceFile } from "../platform/atomic-file.js";
import { makePrivateDirectory, readBytes, writeFailed } from "../platform/files.js";

export type SideFileNeeds = FileSystem | FileLock | RepoIdentity | Machine;

export interface SideFile<State> {
  readonly read: Effect.Effect<State, ReadError>;
  /** Runs `use` under the file's lock. Saving the empty state removes the file. */
  readonly transaction: <A, E, R>(
    use: (state: State, save: (state: State) => Effect.Effect<void, WriteError>) => Effect.Effect<A, E, R>,
  ) => Effect.Effect<A, E | WriteError, R>;
}

interface SideFileFormat<State> {
  readonly suffix: string;
  readonly codec: Effect.Effect<Codec<State>>;
  readonly empty: State;
  /** The state of a file that is damaged or of another version. The default is `empty`. */
  readonly ifUnknown?: (path: string, text: string) => Effect.Effect<State, FileUnreadable>;
}

/** A private file beside a pool's store, such as its inbox. */
export const makeSideFile = <State>(
  pool: OwnPoolKind,
  { suffix, codec, empty, ifUnknown = () => Effect.succeed(empty) }: SideFileFormat<State>,
): Effect.Effect<SideFile<State>, never, SideFileNeeds> =>
  Effect.map(Effect.all([FileSystem, FileLock, poolFiles]), ([fs, lock, fileOf]) => {
    const location = Effect.map(fileOf(pool), (file) => `${file}.${suffix}`);
    const read = Effect.gen(function* () {
      const path = yield* location;
      const bytes = yield* readBytes(fs, path);
      if (bytes === undefined) return empty;
      const text = decodeLossily(bytes);
      return (yield* codec).decode(text) ?? (yield* ifUnknown(path, text));
    });
    const write = (lease: Lease, path: string, state: State): Effect.Effect<void, WriteFailed | LockTimeout> =>
      state === empty
        ? Effect.mapError(fs.remove(path, { force: true }), writeFailed(path))
        : Effect.flatMap(codec, ({ encode }) => replaceFile(fs, lease, path, encode(state))).pipe(
            // The transaction cannot be replayed, so a lost lock fails it.
            Effect.catchTag("LockLost", () => new LockTimeout({ path: `${path}.lock` })),
          );
    return {
      read,
      transaction: (use) =>
        Effect.gen(function* () {
          const path = yield* location;
          yield* makePrivateDirectory(fs, dirname(path));
          return yield* lock.withLock(path, (lease) =>
            Effect.flatMap(read, (state) =>
              use(state, (next) => (next === state ? Effect.void : write(lease, path, next))),
            ),
          );
        }),
    };
  });

/** Gives the path of a pool's store. Our other files for that pool add a suffix to it. */
export const poolFiles: Effect.Effect<
  (pool: OwnPoolKind) => Effect.Effect<string, GitUnavailable>,
  never,
  RepoIdentity | Machine
> = Effect.map(Effect.all([RepoIdentity, Machine]), ([identity, { memoryDirectory }]) => {
  const projectFile = Effect.map(identity.project, ({ file }) => file);
  const globalFile = Effect.succeed(join(memoryDirectory, "global.json"));
  return (pool) => (pool === "global" ? globalFile : projectFile);
});
