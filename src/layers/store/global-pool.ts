import type { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { Citations } from "../../services/Citations.js";
import type { FileLock } from "../../services/FileLock.js";
import type { Files } from "../../services/Files.js";
import { GlobalScope } from "../../services/GlobalScope.js";
import { GlobalStore } from "../../services/GlobalStore.js";
import type { Machine } from "../../services/Machine.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import type { Workspace } from "../../services/Workspace.js";
import { layerLogFile } from "../recall/use-log.js";
import { globalIdentity, makeGlobalReader } from "./global-reader.js";
import { layerJsonFile } from "./json-file.js";
import { layerSyncStateFile } from "./sync-state.js";

/** A global memory belongs to no repository, so it has no files to watch. */
const noCitations = Citations.of({
  cite: () => Effect.succeed(undefined),
  citeEach: () => Effect.succeed([]),
  staleness: () => Effect.succeed(undefined),
  deadGlobs: () => Effect.succeed([]),
  onOtherBranches: () => Effect.succeed([]),
  locate: () => Effect.succeed(undefined),
});

/** The project's own layers once more, on another file. */
const globalServices = Layer.mergeAll(
  layerJsonFile,
  layerLogFile,
  layerSyncStateFile,
  Layer.succeed(Citations, noCitations),
).pipe(Layer.provideMerge(Layer.effect(RepoIdentity, globalIdentity)), Layer.fresh);

export const layerGlobalFile: Layer.Layer<
  GlobalStore | GlobalScope,
  never,
  FileSystem | Files | FileLock | Machine | Workspace
> = Layer.merge(Layer.effect(GlobalStore, makeGlobalReader), Layer.scoped(GlobalScope, Layer.build(globalServices)));
