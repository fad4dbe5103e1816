import { FileSystem } from "@effect/platform/FileSystem";
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem";
import * as Layer from "effect/Layer";
import { Files, Git, Machine, type Platform } from "../../services/Platform.js";
import { processGit } from "./git.js";
import { makeNodeMachine } from "./machine.js";

/** A library host must not block its event loop, so only the binary gives other `files`. */
export const layerNode = (cwd = ".", files?: Files["Type"]): Layer.Layer<Platform> =>
  Layer.mergeAll(
    files ? Layer.succeed(Files, files) : Layer.effect(Files, FileSystem),
    Layer.succeed(Git, processGit),
    Layer.effect(Machine, makeNodeMachine(cwd)),
  ).pipe(Layer.provideMerge(NodeFileSystem.layer));
