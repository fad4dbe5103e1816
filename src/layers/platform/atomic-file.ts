import { randomUUID } from "node:crypto";
import { basename, dirname, join, resolve } from "node:path";
import type { PlatformError } from "@effect/platform/Error";
import type { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import { LockLost, WriteFailed } from "../../schema/errors.js";
import { limits } from "../../schema/memory.js";
import type { Lease } from "../../services/FileLock.js";
import { codeOf, ifPresent, writeFailed } from "./files.js";

/** Windows refuses a rename or a removal while another program has the file open. */
export const retryWhileBusy = <A>(effect: Effect.Effect<A, PlatformError>): Effect.Effect<A, PlatformError> =>
  Effect.retry(effect, {
    while: (error) => ["EPERM", "EBUSY", "EACCES"].includes(codeOf(error)),
    schedule: Schedule.exponential("10 millis"),
    times: 6,
  });

/** Follows a symlink, even one whose target is not there yet, so that the link survives the rename. */
const targetOf = (fs: FileSystem, path: string): Effect.Effect<string, PlatformError> =>
  fs.readLink(path).pipe(
    Effect.flatMap((link) => Effect.map(ifPresent(fs.realPath(path)), (real) => real ?? resolve(dirname(path), link))),
    Effect.catchIf(
      (error) => ["EINVAL", "ENOENT", "UNKNOWN"].includes(codeOf(error)),
      () => Effect.succeed(path),
    ),
  );

export const tempFileFor = (path: string): string => `${path}.${randomUUID()}.tmp`;

const tempEnding = /\.[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\.tmp$/;

/** The temp files of `file` and its side files, matched by the name pattern that we and Nanocoder use. */
export const tempFilesOf = Effect.fnUntraced(function* (
  fs: FileSystem,
  file: string,
): Effect.fn.Return<ReadonlyArray<string>, PlatformError> {
  const found = yield* Effect.forEach(new Set([file, yield* targetOf(fs, file)]), (path) =>
    Effect.map(fs.readDirectory(dirname(path)), (names) =>
      names
        .filter((name) => name.startsWith(`${basename(path)}.`) && tempEnding.test(name))
        .map((name) => join(dirname(path), name)),
    ),
  );
  return found.flat();
});

/** Gives a new file the owner of the one that it replaces, or else of its folder, as far as we are allowed to. */
const keepOwner = (fs: FileSystem, made: string, replaced: string): Effect.Effect<void> =>
  Effect.orElse(fs.stat(replaced), () => fs.stat(dirname(replaced))).pipe(
    Effect.flatMap(({ uid, gid }) => Effect.all([uid, gid])),
    Effect.flatMap(([uid, gid]) => fs.chown(made, uid, gid)),
    Effect.ignore,
  );

/** Temp file, fsync, `confirm`, rename. A writer that has lost the lock fails `confirm` or finds its temp file gone. */
export const replaceFile = (
  fs: FileSystem,
  { confirm }: Lease,
  path: string,
  data: string | Uint8Array,
  mode = 0o600,
): Effect.Effect<void, LockLost | WriteFailed> =>
  Effect.gen(function* () {
    const target = yield* targetOf(fs, path);
    const temp = tempFileFor(target);
    const bytes = typeof data === "string" ? Buffer.from(data) : data;
    if (bytes.length > limits.fileBytes) {
      return yield* new WriteFailed({ path, reason: "it would be over 64 MB, the most that can be read back." });
    }
    yield* Effect.addFinalizer((exit) => (exit._tag === "Success" ? Effect.void : Effect.ignore(fs.remove(temp))));
    yield* Effect.scoped(
      Effect.tap(fs.open(temp, { flag: "wx", mode }), (file) =>
        bytes.length === 0 ? Effect.void : Effect.zipRight(file.writeAll(bytes), file.sync),
      ),
    );
    yield* keepOwner(fs, temp, target);
    // The umask has narrowed the mode. Some file systems have none to set.
    yield* Effect.ignore(fs.chmod(temp, mode));
    yield* confirm;
    const renamed = yield* ifPresent(Effect.as(retryWhileBusy(fs.rename(temp, target)), true));
    if (renamed === undefined) return yield* new LockLost();
    // Makes the rename itself survive a power cut. Windows cannot open a folder.
    yield* Effect.ignore(Effect.flatMap(fs.open(dirname(target)), (directory) => directory.sync));
  }).pipe(
    Effect.scoped,
    // An interrupted rename could land after the lock is released.
    Effect.uninterruptible,
    Effect.mapError((error) =>
      error instanceof LockLost || error instanceof WriteFailed ? error : writeFailed(path)(error),
    ),
  );
