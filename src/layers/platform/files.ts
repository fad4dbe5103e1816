import type { Stats } from "node:fs";
import { dirname } from "node:path";
import { SystemError } from "@effect/platform/Error";
import type * as PlatformFiles from "@effect/platform/FileSystem";
import { FileSystem, Size } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { hasProperty } from "effect/Predicate";
import { FileUnreadable, WriteFailed } from "../../schema/errors.js";
import { decodeLossily, textOfFile } from "../../schema/files.js";
import { limits } from "../../schema/memory.js";
import { type Fields, fieldsOf, parseJson } from "../../schema/text/json.js";
import { type FileFailure, Machine, missingStamp } from "../../services/Platform.js";

const inUse = "it is in use by another program. Close that program and try again.";

// Windows reports a file that another program has open as one that we may not touch.
const denied =
  process.platform === "win32"
    ? `${inUse} If none has it open, check its permissions.`
    : "permission denied. Check the owner and mode of the file and its folder.";
const reasons = new Map([
  ["ENOSPC", "the disk is full. Free some space and try again."],
  ["EDQUOT", "the disk quota is used up. Free some space and try again."],
  ["EROFS", "the file system is read-only. Make it writable or use another folder."],
  ["EBUSY", inUse],
  ["EACCES", denied],
  ["EPERM", denied],
  ["ENOENT", "there is no such file. Check the path."],
  ["EISDIR", "it is a folder. Name a file instead."],
  ["ENOTDIR", "a part of the path is not a folder. Check the path."],
]);

/** EPERM and ENOSPC arrive as "Unknown", so the code is read from the cause. */
export const codeOf = (error: FileFailure): string =>
  hasProperty(error.cause, "code") ? String(error.cause.code) : "";

const reasonOf = (error: FileFailure): string =>
  codeOf(error) === ""
    ? `${error.description ?? "the system refused"}.`
    : `${reasons.get(codeOf(error)) ?? "the system reported an error."} (${codeOf(error)})`;

export const unreadable =
  (path: string) =>
  (error: FileFailure): FileUnreadable =>
    new FileUnreadable({ path, reason: reasonOf(error) });

export const writeFailed =
  (path: string) =>
  (error: FileFailure): WriteFailed =>
    new WriteFailed({ path, reason: reasonOf(error) });

/** Gives undefined where the file does not exist. */
export const ifPresent = <A, E extends FileFailure, R>(
  effect: Effect.Effect<A, E, R>,
): Effect.Effect<A | undefined, E, R> =>
  Effect.catchIf(
    effect,
    (error) => codeOf(error) === "ENOENT",
    () => Effect.succeed(undefined),
  );

/** A file's bytes, or undefined when it does not exist. Refuses what could block or exhaust the reader. */
export const readBytes = Effect.fnUntraced(function* (
  fs: FileSystem,
  path: string,
  limit: number = limits.fileBytes,
): Effect.fn.Return<Uint8Array | undefined, FileUnreadable> {
  const info = yield* Effect.mapError(ifPresent(fs.stat(path)), unreadable(path));
  if (info === undefined) return undefined;
  if (info.type !== "File") {
    return yield* new FileUnreadable({ path, reason: "it is not a regular file. Move it away." });
  }
  if (info.size > limit) {
    return yield* new FileUnreadable({ path, reason: `it is over ${limit / 2 ** 20} MB. Trim it or move it away.` });
  }
  return yield* Effect.mapError(ifPresent(fs.readFile(path)), unreadable(path));
});

/** A missing file reads as "". */
export const readText = (fs: FileSystem, path: string): Effect.Effect<string, FileUnreadable> =>
  Effect.flatMap(readBytes(fs, path), (bytes) => textOfFile(path, bytes ?? new Uint8Array()));

/** Reads a file that is only a hint, so an unreadable one gives "". */
export const readTextOrEmpty = (fs: FileSystem, path: string): Effect.Effect<string> =>
  Effect.match(readBytes(fs, path), { onFailure: () => "", onSuccess: (bytes) => (bytes ? decodeLossily(bytes) : "") });

/** The names in a folder. A missing or unreadable folder gives none. */
export const listOrEmpty = (fs: FileSystem, directory: string): Effect.Effect<ReadonlyArray<string>> =>
  Effect.orElseSucceed(fs.readDirectory(directory), () => []);

/** A file's mtime in milliseconds. Undefined if it is missing, inaccessible or not a regular file. */
export const modifiedAt = (fs: FileSystem, path: string): Effect.Effect<number | undefined> =>
  Effect.match(fs.stat(path), {
    onFailure: () => undefined,
    onSuccess: ({ type, mtime }) => (type === "File" ? Option.getOrUndefined(mtime)?.getTime() : undefined),
  });

export const makePrivateDirectory = (fs: FileSystem, directory: string): Effect.Effect<void, WriteFailed> =>
  Effect.gen(function* () {
    yield* fs.makeDirectory(directory, { recursive: true, mode: 0o700 });
    // An existing folder keeps its mode, so close it to others. One made read-only stays read-only.
    const { mode } = yield* fs.stat(directory);
    if ((mode & 0o077) !== 0) yield* Effect.ignore(fs.chmod(directory, mode & 0o700));
  }).pipe(Effect.mapError(writeFailed(directory)));

const sameBytes = (a: Uint8Array | undefined, b: Uint8Array | undefined): boolean =>
  a === undefined || b === undefined ? a === b : Buffer.compare(a, b) === 0;

/** Reads a file again only when it may have changed, and parses it again only when its bytes differ. */
export const cachedReader = <A>(
  parse: (bytes: Uint8Array | undefined, path: string) => A,
  limit?: number,
): Effect.Effect<(path: string) => Effect.Effect<A, FileUnreadable>, never, FileSystem | Machine> =>
  Effect.map(Effect.all([FileSystem, Machine]), ([fs, machine]) => {
    const cache = new Map<string, { stamp: string | undefined; bytes: Uint8Array | undefined; value: A }>();
    return (path) =>
      // The stamp is taken first: a write during the read then shows on the next call.
      Effect.flatMap(machine.stamp(path), (stamp) => {
        const known = cache.get(path);
        if (stamp !== undefined && known?.stamp === stamp) return Effect.succeed(known.value);
        return Effect.map(stamp === missingStamp ? Effect.succeed(undefined) : readBytes(fs, path, limit), (bytes) => {
          const value = known !== undefined && sameBytes(known.bytes, bytes) ? known.value : parse(bytes, path);
          cache.set(path, { stamp, bytes, value });
          return value;
        });
      });
  });

export const toSystemError = (method: string, path: string, cause: unknown): SystemError => {
  const reason = codeOf({ cause }) === "ENOENT" ? "NotFound" : "Unknown";
  return new SystemError(
    { module: "FileSystem", method, reason, pathOrDescriptor: path, cause },
    { disableValidation: true },
  );
};

type BasicStats = Pick<Stats, "isDirectory" | "isFile" | "mtime" | "mode" | "size" | "uid" | "gid">;

/** Only what we read of a file's details. */
export const toFileInfo = (stats: BasicStats): PlatformFiles.File.Info => ({
  type: stats.isFile() ? "File" : stats.isDirectory() ? "Directory" : "Unknown",
  mtime: Option.some(stats.mtime),
  mode: stats.mode,
  size: Size(stats.size),
  uid: Option.some(stats.uid),
  gid: Option.some(stats.gid),
  dev: 0,
  ...{ atime: Option.none(), birthtime: Option.none(), ino: Option.none(), nlink: Option.none() },
  ...{ rdev: Option.none(), blksize: Option.none(), blocks: Option.none() },
});

/** Parses JSON Lines. A truncated line, or one that is not an object, gives no fields. */
export const parseLines = (text: string): ReadonlyArray<Fields> =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => fieldsOf(parseJson(line)));

/** Appends a line in one atomic write, and returns the previous size. The leading newline ends any truncated line. */
export const appendLine = Effect.fnUntraced(function* (
  fs: FileSystem,
  path: string,
  value: object,
): Effect.fn.Return<number, FileFailure | WriteFailed> {
  const info = yield* ifPresent(fs.stat(path));
  if (info === undefined) yield* makePrivateDirectory(fs, dirname(path));
  // A write to a FIFO would wait for ever.
  else if (info.type !== "File") return yield* Effect.fail({ description: "it is not a regular file" });
  yield* fs.writeFileString(path, `\n${JSON.stringify(value)}`, { mode: 0o600, flag: "a" });
  return Number(info?.size ?? 0);
});
