import { dirname } from "node:path";
import * as Effect from "effect/Effect";
import { decodeLossily } from "../rules/encoding.js";
import type { ReadError, WriteError } from "../schema/errors.js";
import { fieldsOf, parseJson } from "../schema/json.js";
import { FileLock } from "../services/FileLock.js";
import { Files } from "../services/Files.js";
import { RepoIdentity } from "../services/RepoIdentity.js";
import { makePrivateDirectory, readBytes, writeFailed } from "./files.js";

export interface SideFile<State> {
  readonly read: Effect.Effect<State, ReadError>;
  readonly modify: <A, E>(
    change: (state: State) => Effect.Effect<readonly [A, State], E>,
  ) => Effect.Effect<A, E | WriteError>;
}

const version = 1;

/** Short-lived state in a private file beside the store. A file that is not understood counts as `empty`. */
export const sideFile = <State extends object>(
  suffix: string,
  isState: (value: unknown) => value is State,
  empty: State,
): Effect.Effect<SideFile<State>, never, Files | FileLock | RepoIdentity> =>
  Effect.map(Effect.all([Files, FileLock, RepoIdentity]), ([fs, lock, identity]) => {
    const location = Effect.map(identity.project, ({ file }) => `${file}.${suffix}`);
    const read = Effect.gen(function* () {
      const value = parseJson(decodeLossily((yield* readBytes(fs, yield* location)) ?? new Uint8Array()));
      return fieldsOf(value).version === version && isState(value) ? value : empty;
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
              else if (after !== before) yield* lease.replace(path, JSON.stringify({ version, ...after }, null, 2));
              return result;
            }),
          );
        }),
    };
  });
