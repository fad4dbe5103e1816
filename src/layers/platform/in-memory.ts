import { BadArgument, type PlatformError } from "@effect/platform/Error";
import * as FileSystem from "@effect/platform/FileSystem";
import * as ConfigProvider from "effect/ConfigProvider";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Option from "effect/Option";
import * as Stream from "effect/Stream";
import type { Volume } from "memfs";
import { Machine, type OperatingSystem, type Platform } from "../../services/Platform.js";
import { toFileInfo, toSystemError } from "./files.js";
import { makeMachine } from "./machine.js";

export interface InMemoryOptions {
  readonly volume: Volume;
  readonly cwd: string;
  readonly origin?: string | undefined;
  readonly env?: Readonly<Record<string, string>> | undefined;
  readonly pid?: number;
  readonly pidSpace?: string;
  readonly isAlive?: (pid: number) => boolean;
  /** Runs before every file system call. A failure with a `code` stands for the call's own. */
  readonly beforeCall?: (method: string, path: string) => Effect.Effect<void, unknown>;
}

const makeFileSystem = ({ volume, beforeCall }: InMemoryOptions): FileSystem.FileSystem => {
  // Yields first, so that concurrent fibers interleave between calls as processes do.
  const call = <A>(method: string, path: string, run: () => A): Effect.Effect<A, PlatformError> =>
    Effect.yieldNow().pipe(
      Effect.zipRight(Effect.suspend(() => beforeCall?.(method, path) ?? Effect.void)),
      Effect.zipRight(Effect.mapError(Effect.try(run), ({ error }) => error)),
      Effect.mapError((cause) => toSystemError(method, path, cause)),
    );

  const toFile = (path: string, fd: number): FileSystem.File => {
    let position = 0;
    const advance = (count: number): number => {
      position += count;
      return count;
    };
    const read = (buffer: Uint8Array) =>
      call("read", path, () => advance(volume.readSync(fd, buffer, 0, buffer.length, position)));
    const write = (buffer: Uint8Array) =>
      call("write", path, () => advance(volume.writeSync(fd, buffer, 0, buffer.length, position)));
    return {
      [FileSystem.FileTypeId]: FileSystem.FileTypeId,
      fd: FileSystem.FileDescriptor(fd),
      stat: call("fstat", path, () => toFileInfo(volume.fstatSync(fd))),
      sync: call("sync", path, () => volume.fsyncSync(fd)),
      seek: (offset, from) => Effect.sync(() => void advance(Number(offset) - (from === "start" ? position : 0))),
      truncate: (length = 0) => call("truncate", path, () => volume.ftruncateSync(fd, Number(length))),
      read: (buffer) => Effect.map(read(buffer), FileSystem.Size),
      readAlloc: (size) => {
        const buffer = Buffer.alloc(Number(size));
        return Effect.map(read(buffer), (count) =>
          count === 0 ? Option.none() : Option.some(buffer.subarray(0, count)),
        );
      },
      write: (buffer) => Effect.map(write(buffer), FileSystem.Size),
      writeAll: (buffer) => Effect.asVoid(write(buffer)),
    };
  };

  // Methods that the library never calls fail loudly. With `makeNoop` they would silently succeed.
  const unsupported = (): Effect.Effect<never, PlatformError> =>
    new BadArgument({ module: "FileSystem", method: "in-memory", description: "not supported in memory" });

  return FileSystem.make({
    access: (path) => call("access", path, () => volume.accessSync(path)),
    chmod: (path, mode) => call("chmod", path, () => volume.chmodSync(path, mode)),
    makeDirectory: (path, options) => call("makeDirectory", path, () => void volume.mkdirSync(path, options)),
    open: (path, options) =>
      Effect.acquireRelease(
        call("open", path, () => volume.openSync(path, options?.flag ?? "r", options?.mode)),
        (fd) => Effect.sync(() => volume.closeSync(fd)),
      ).pipe(Effect.map((fd) => toFile(path, fd))),
    readDirectory: (path) => call("readDirectory", path, () => volume.readdirSync(path).map(String)),
    readFile: (path) => call("readFile", path, () => Buffer.from(volume.readFileSync(path))),
    readLink: (path) => call("readLink", path, () => String(volume.readlinkSync(path))),
    realPath: (path) => call("realPath", path, () => String(volume.realpathSync(path))),
    remove: (path, options) => call("remove", path, () => volume.rmSync(path, options)),
    rename: (from, to) => call("rename", to, () => volume.renameSync(from, to)),
    stat: (path) => call("stat", path, () => toFileInfo(volume.statSync(path))),
    utimes: (path, atime, mtime) => call("utimes", path, () => volume.utimesSync(path, atime, mtime)),
    writeFile: (path, data, options) => call("writeFile", path, () => volume.writeFileSync(path, data, options)),
    chown: unsupported,
    copy: unsupported,
    copyFile: unsupported,
    link: unsupported,
    makeTempDirectory: unsupported,
    makeTempDirectoryScoped: unsupported,
    makeTempFile: unsupported,
    makeTempFileScoped: unsupported,
    symlink: unsupported,
    truncate: unsupported,
    watch: () => Stream.fromEffect(unsupported()),
  });
};

/** A machine with only a disk in memory: git knows the origin and nothing else, and the real environment is unseen. */
export const layerInMemory = (options: InMemoryOptions): Layer.Layer<Platform> => {
  const { volume, cwd, origin, env = {}, pid = 1, isAlive = (other) => other === pid } = options;
  volume.mkdirSync(cwd, { recursive: true });
  const fs = makeFileSystem(options);
  const environment = ConfigProvider.fromMap(new Map(Object.entries(env)));
  const system: OperatingSystem = {
    platform: "linux",
    pid,
    pidSpace: options.pidSpace ?? "host",
    home: "/home/user",
    git: {
      run: (_, command) =>
        Effect.succeed({ exitCode: 0, stdout: command === "config" ? (origin ?? "") : "", stderr: "" }),
    },
    isAlive: (other) => Effect.sync(() => isAlive(other)),
    stamp: () => Effect.succeed(undefined),
  };
  return Layer.mergeAll(
    Layer.succeed(FileSystem.FileSystem, fs),
    Layer.effect(Machine, Effect.withConfigProvider(makeMachine(cwd, system), environment)),
  );
};
