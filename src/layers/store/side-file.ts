import { dirname } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import type { Codec } from "../../schema/codec.js";
import type { ReadError, WriteError } from "../../schema/errors.js";
import { decodeLossily } from "../../schema/text/encoding.js";
import { FileLock } from "../../services/FileLock.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { replaceFile } from "../platform/atomic-file.js";
import { makePrivateDirectory, readBytes, writeFailed } from "../platform/files.js";

export type SideFileNeeds = FileSystem | FileLock | RepoIdentity;

export interface SideFile<State> {
  readonly read: Effect.Effect<State, ReadError>;
  readonly modify: <A, E>(
    change: (state: State) => Effect.Effect<readonly [A, State], E>,
  ) => Effect.Effect<A, E | WriteError>;
}

/** Short-lived state in a private file beside the store. A file that is not understood counts as `empty`. */
export const sideFile = <State>(
  suffix: string,
  codec: Effect.Effect<Codec<State>>,
  empty: State,
): Effect.Effect<SideFile<State>, never, SideFileNeeds> =>
  Effect.map(Effect.all([FileSystem, FileLock, RepoIdentity]), ([fs, lock, identity]) => {
    const location = Effect.map(identity.project, ({ file }) => `${file}.${suffix}`);
    const read = Effect.gen(function* () {
      const bytes = yield* readBytes(fs, yield* location);
      return (bytes && (yield* codec).decode(decodeLossily(bytes))) ?? empty;
    });
    return {
      read,
      modify: (change) =>
        Effect.gen(function* () {
          const path = yield* location;
          yield* makePrivateDirectory(fs, dirname(path));
          return yield* lock.withLock(path, (lease) =>
            Effect.gen(function* () {
              const before = yield* read;
              const [result, after] = yield* change(before);
              if (after === empty) yield* Effect.mapError(fs.remove(path, { force: true }), writeFailed(path));
              else if (after !== before) yield* replaceFile(fs, lease, path, (yield* codec).encode(after));
              return result;
            }),
          );
        }),
    };
  });
