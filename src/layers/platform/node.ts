import { FileSystem } from "@effect/platform/FileSystem";
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem";
import * as Layer from "effect/Layer";
import { Files, Git, Machine, type Platform } from "../../services/Platform.js";
import { processGit } from "./git.js";
import { makeNodeMachine } from "./machine.js";

export const layerNode = (cwd = "."): Layer.Layer<Platform> =>
  Layer.mergeAll(
    Layer.effect(Files, FileSystem),
    Layer.succeed(Git, processGit),
    Layer.effect(Machine, makeNodeMachine(cwd)),
  ).pipe(Layer.provideMerge(NodeFileSystem.layer));
