import { basename, delimiter, isAbsolute, join } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Config from "effect/Config";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { binaryName, type Launcher } from "../../schema/agents/setup.js";
import { checkDepth } from "../../schema/text/lenient-json.js";
import { AgentSettings } from "../../services/AgentSettings.js";
import { Machine } from "../../services/Platform.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { readText } from "../platform/files.js";
import { placeOf } from "./agent-place.js";
import { noteEmptyParent, removeEmptyParents } from "./empty-folders.js";
import { lastCall, lastHookFailure } from "./hook-status.js";
import { followOwnLinks } from "./own-links.js";
import { editSettingsFile, type FileEditServices } from "./settings-file.js";

const make = Effect.gen(function* () {
  const fs = yield* FileSystem;
  const context = yield* Effect.context<FileEditServices>();
  const { cwd, platform } = yield* Machine;
  const { project } = yield* RepoIdentity;
  const { git } = yield* Machine;
  const isWindows = platform === "win32";

  // npm and npx put node_modules folders on PATH for one run only, so those are ignored.
  const isOnPath = (name: string): Effect.Effect<boolean> =>
    Effect.flatMap(
      Effect.orElseSucceed(Config.string("PATH"), () => ""),
      (path) =>
        Effect.exists(
          path.split(delimiter).filter((folder) => isAbsolute(folder) && !folder.includes("node_modules")),
          (folder) => Effect.isSuccess(fs.access(join(folder, name))),
        ),
    );

  // Prefer a name on PATH, which survives an upgrade of this package or of Node. Resolved paths often contain a version.
  const launcher = Effect.gen(function* () {
    if (yield* isOnPath(binaryName)) return [binaryName] satisfies Launcher;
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
    edit: (file, change) =>
      Effect.provide(
        Effect.all([noteEmptyParent(file), editSettingsFile(file, change), removeEmptyParents(file)], {
          discard: true,
        }),
        context,
      ),
    isIgnoredByGit: (file) =>
      Effect.flatMap(project, ({ root, kind }) =>
        kind === "directory"
          ? Effect.succeed(false)
          : Effect.map(git.run(root, "check-ignore", "-q", "--", file), ({ exitCode }) => exitCode === 0),
      ),
    exists: (path) => Effect.isSuccess(fs.access(path)),
    canRun: (program) =>
      isAbsolute(program)
        ? Effect.isSuccess(fs.access(program))
        : /[\\/$%~]/.test(program)
          ? Effect.succeed(true)
          : isOnPath(program),
    isAtRoot: Effect.gen(function* () {
      return (yield* Effect.orElseSucceed(fs.realPath(cwd), () => cwd)) === (yield* project).root;
    }),
    lastCall: (agent) => Effect.provide(lastCall(agent), context),
    launcher,
    isWindows,
  });
});

export const layerAgentFiles: Layer.Layer<AgentSettings, never, FileEditServices> = Layer.effect(AgentSettings, make);
