import { basename, delimiter, isAbsolute, join } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Config from "effect/Config";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { checkDepth } from "../../rules/text/lenient-json.js";
import type { Launcher } from "../../schema/agents.js";
import { binaryName } from "../../schema/agents.js";
import { AgentSettings } from "../../services/AgentSettings.js";
import { Machine } from "../../services/Machine.js";
import { readText } from "../platform/files.js";
import { followOwnLinks } from "../settings/own-links.js";
import { type EditNeeds, editSettingsFile } from "../settings/settings-file.js";
import { lastHookFailure } from "./hook-failure.js";
import { placeOf } from "./place.js";

const make = Effect.gen(function* () {
  const fs = yield* FileSystem;
  const context = yield* Effect.context<EditNeeds>();
  const isWindows = (yield* Machine).platform === "win32";

  // npm and npx put a package's own folder on PATH for one run only, so that does not count.
  const isOnPath = (name: string): Effect.Effect<boolean> =>
    Effect.flatMap(
      Effect.orElseSucceed(Config.string("PATH"), () => ""),
      (path) =>
        Effect.exists(
          path.split(delimiter).filter((folder) => isAbsolute(folder) && !folder.includes("node_modules")),
          (folder) => Effect.isSuccess(fs.access(join(folder, name))),
        ),
    );

  // Names outlive an upgrade, of this package or of Node. Resolved paths often hold a version number.
  const launcher = Effect.gen(function* () {
    // On Windows the name is a batch file, which an agent cannot start as a server.
    if (!isWindows && (yield* isOnPath(binaryName))) return [binaryName] satisfies Launcher;
    const [node = "node", script = ""] = process.argv;
    const named = basename(script).startsWith(binaryName);
    const path = named ? script : yield* Effect.orElseSucceed(fs.realPath(script), () => script);
    return [(yield* isOnPath(basename(node))) ? basename(node) : node, path] satisfies Launcher;
  });

  return AgentSettings.of({
    place: (variable) => Effect.provide(placeOf(variable), context),
    lastHookFailure: Effect.provide(lastHookFailure, context),
    locate: (file) => Effect.provide(followOwnLinks(file), context),
    read: (file) => Effect.flatMap(readText(fs, file), (text) => checkDepth(file, text)),
    edit: (file, change) => Effect.provide(editSettingsFile(file, change), context),
    launcher,
    isWindows,
  });
});

export const layerAgentFiles: Layer.Layer<AgentSettings, never, EditNeeds | Machine> = Layer.effect(
  AgentSettings,
  make,
);
