import { FileSystem } from "@effect/platform/FileSystem";
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem";
import * as Layer from "effect/Layer";
import type { Platform } from "../../services/capabilities.js";
import { Files } from "../../services/Files.js";
import { Git } from "../../services/Git.js";
import { Machine } from "../../services/Machine.js";
import { processGit } from "./git.js";
import { makeNodeMachine } from "./machine.js";

export const layerNode = (cwd = "."): Layer.Layer<Platform> =>
  Layer.mergeAll(
    Layer.effect(Files, FileSystem),
    Layer.succeed(Git, processGit),
    Layer.effect(Machine, makeNodeMachine(cwd)),
  ).pipe(Layer.provideMerge(NodeFileSystem.layer));
