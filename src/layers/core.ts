import type { FileSystem } from "@effect/platform/FileSystem";
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { Reading } from "../services/capabilities.js";
import type { Git } from "../services/Git.js";
import type { Machine } from "../services/Machine.js";
import type { Notifier } from "../services/Notifier.js";
import { Workspace } from "../services/Workspace.js";
import { WriteAccess } from "../services/WriteAccess.js";
import { GitCitations } from "./citations.js";
import { PidFileLock } from "./file-lock.js";
import { ProcessGit } from "./git.js";
import { NodeMachine } from "./machine.js";
import { JsonFileStore } from "./memory-store.js";
import { KeywordRecall } from "./recall.js";
import { GitRepoIdentity } from "./repo-identity.js";
import { PreferencesFileSettings } from "./settings.js";
import { makeWorkspace } from "./workspace.js";

/** The outside world. Tests swap this, and run the same code above it. */
export type Platform = FileSystem | Git | Machine | Workspace;
export type Core = Reading | Platform;

export const nodePlatform = (cwd = "."): Layer.Layer<Platform> =>
  Layer.mergeAll(ProcessGit, Layer.effect(Workspace, makeWorkspace(cwd))).pipe(
    Layer.provideMerge(Layer.merge(NodeFileSystem.layer, NodeMachine)),
  );

/** What every host has. Fresh, because Effect would otherwise share one project's services with another's host. */
export const coreOn = (platform: Layer.Layer<Platform>, notifier: Layer.Layer<Notifier>): Layer.Layer<Core> =>
  KeywordRecall.pipe(
    Layer.provideMerge(Layer.mergeAll(JsonFileStore, PreferencesFileSettings, GitCitations)),
    Layer.provideMerge(Layer.merge(PidFileLock, GitRepoIdentity)),
    Layer.provideMerge(Layer.merge(platform, notifier)),
    Layer.fresh,
  );

export const Writable: Layer.Layer<WriteAccess> = Layer.succeed(WriteAccess, { check: Effect.void });
