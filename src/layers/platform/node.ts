import * as fs from "node:fs";
import type { PlatformError } from "@effect/platform/Error";
import { FileSystem } from "@effect/platform/FileSystem";
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { Machine, type Platform } from "../../services/Platform.js";
import { toFileInfo, toSystemError } from "./files.js";
import { makeNodeMachine } from "./machine.js";

const blocking =
  <Args extends ReadonlyArray<unknown>, A>(method: string, run: (...args: Args) => A) =>
  (...args: Args): Effect.Effect<A, PlatformError> =>
    Effect.try({ try: () => run(...args), catch: (cause) => toSystemError(method, String(args[0]), cause) });

/** Effect's file system for Node, with some methods replaced. */
const nodeFilesWith = (methods: Partial<FileSystem>): Layer.Layer<FileSystem> =>
  Layer.map(NodeFileSystem.layer, (context) =>
    Context.make(FileSystem, { ...Context.get(context, FileSystem), ...methods }),
  );

/** For the binary, which has nothing else to do meanwhile. Each trip through Node's thread pool would cost more than the read. */
export const layerBlockingFiles: Layer.Layer<FileSystem> = nodeFilesWith({
  stat: blocking("stat", (path) => toFileInfo(fs.statSync(path))),
  readFile: blocking("readFile", (path) => fs.readFileSync(path)),
  readDirectory: blocking("readDirectory", (path) => fs.readdirSync(path)),
  readLink: blocking("readLink", (path) => fs.readlinkSync(path)),
  realPath: blocking("realPath", (path) => fs.realpathSync.native(path)),
  writeFileString: blocking("writeFile", fs.writeFileSync),
  makeDirectory: blocking("makeDirectory", (path, options) => void fs.mkdirSync(path, options)),
  remove: blocking("remove", fs.rmSync),
});

/** Only the system's own `realpath` gives a path the case that it has on the disk. */
const layerFiles: Layer.Layer<FileSystem> = nodeFilesWith({
  realPath: (path) =>
    Effect.tryPromise({
      try: () => fs.promises.realpath(path),
      catch: (cause) => toSystemError("realPath", path, cause),
    }),
});

/** A library host must not block its event loop, so only the binary gives other `files`. */
export const layerNode = (cwd = ".", files: Layer.Layer<FileSystem> = layerFiles): Layer.Layer<Platform> =>
  Layer.mergeAll(files, Layer.effect(Machine, makeNodeMachine(cwd)));
