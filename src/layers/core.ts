import { FileSystem } from "@effect/platform/FileSystem";
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { Citations } from "../services/Citations.js";
import type { Reading } from "../services/capabilities.js";
import { FileLock } from "../services/FileLock.js";
import { Files } from "../services/Files.js";
import { Git } from "../services/Git.js";
import { Machine } from "../services/Machine.js";
import { MemoryStore } from "../services/MemoryStore.js";
import type { Notifier } from "../services/Notifier.js";
import { Recall } from "../services/Recall.js";
import { RepoIdentity } from "../services/RepoIdentity.js";
import { Settings } from "../services/Settings.js";
import { Workspace } from "../services/Workspace.js";
import { WriteAccess } from "../services/WriteAccess.js";
import { makePidFileLock } from "./file-lock.js";
import { withCore, withNode } from "./wiring.js";

/** The outside world. Tests swap this, and run the same code above it. */
export type Platform = FileSystem | Files | Git | Machine | Workspace;
export type Core = Reading | Platform;

export const nodePlatform = (cwd = "."): Layer.Layer<Platform> =>
  Effect.context<Files | Git | Machine | Workspace>().pipe(
    Effect.map(Context.pick(Files, Git, Machine, Workspace)),
    withNode(cwd),
    Effect.provideServiceEffect(Files, FileSystem),
    Layer.effectContext,
    Layer.provideMerge(NodeFileSystem.layer),
  );

/** What every host has. Fresh, because Effect would otherwise share one project's services with another's host. */
export const coreOn = (platform: Layer.Layer<Platform>, notifier: Layer.Layer<Notifier>): Layer.Layer<Core> =>
  Effect.context<Reading>().pipe(
    Effect.map(Context.pick(Recall, MemoryStore, Settings, Citations, RepoIdentity, FileLock)),
    withCore,
    Effect.provideServiceEffect(FileLock, makePidFileLock),
    Layer.effectContext,
    Layer.provideMerge(Layer.merge(platform, notifier)),
    Layer.fresh,
  );

export const Writable: Layer.Layer<WriteAccess> = Layer.succeed(WriteAccess, { check: Effect.void });
