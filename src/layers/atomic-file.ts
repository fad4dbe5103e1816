import { randomUUID } from "node:crypto";
import { basename, dirname, join, resolve } from "node:path";
import type { PlatformError } from "@effect/platform/Error";
import type { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import { LockLost, WriteFailed } from "../schema/errors.js";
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

/** Removes the temp files of `file` and of the files beside it, so that no earlier writer can still rename one. */
export const removeTempFiles = (fs: FileSystem, file: string): Effect.Effect<void, WriteFailed> =>
  Effect.gen(function* () {
    for (const path of new Set([file, yield* targetOf(fs, file)])) {
      for (const name of yield* fs.readDirectory(dirname(path))) {
        if (name.startsWith(`${basename(path)}.`) && name.endsWith(".tmp")) {
          yield* ifPresent(retryWhileBusy(fs.remove(join(dirname(path), name))));
        }
      }
    }
  }).pipe(Effect.mapError(writeFailed(file)));

/** Temp file, fsync, `confirm`, rename. A writer that has lost the lock fails `confirm` or finds its temp file gone. */
export const replaceFile = (
  fs: FileSystem,
  confirm: Effect.Effect<void, LockLost | WriteFailed>,
  path: string,
  data: string | Uint8Array,
  mode: number,
): Effect.Effect<void, LockLost | WriteFailed> =>
  Effect.gen(function* () {
    const target = yield* targetOf(fs, path);
    const temp = `${target}.${randomUUID()}.tmp`;
    const bytes = typeof data === "string" ? Buffer.from(data) : data;
    yield* Effect.addFinalizer((exit) => (exit._tag === "Success" ? Effect.void : Effect.ignore(fs.remove(temp))));
    yield* Effect.scoped(
      Effect.tap(fs.open(temp, { flag: "wx", mode }), (file) =>
        bytes.length === 0 ? Effect.void : Effect.zipRight(file.writeAll(bytes), file.sync),
      ),
    );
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
