import { basename, delimiter, dirname, isAbsolute, join, sep } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Config from "effect/Config";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { binaryName, type Launcher } from "../../schema/agents.js";
import { checkDepth } from "../../schema/files.js";
import { AgentSettings } from "../../services/AgentSettings.js";
import { Machine } from "../../services/Platform.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { appendLine, ifPresent, parseLines, readText, readTextOrEmpty } from "../platform/files.js";
import { parseSettingsFile } from "../settings/json-edit.js";
import { editSettingsFile, type FileEditServices, followOwnLinks } from "../settings/settings-file.js";
import { isOldSetup } from "./hook-entries.js";
import { lastCall, lastHookFailure } from "./hook-status.js";
import { agentNamed, agents, placeOf } from "./known/index.js";
import { targetsOf } from "./targets.js";

// `setup --remove` takes out the folders that it leaves empty, except those that were there, and empty, before `setup`.

const emptyFoldersFile: Effect.Effect<string, never, Machine> = Effect.map(Machine, ({ memoryDirectory }) =>
  join(memoryDirectory, "empty-folders"),
);

/** Records the nearest existing folder above a file that is about to be written, if that folder is empty. */
const noteEmptyParent = (path: string): Effect.Effect<void, never, FileSystem | Machine> =>
  Effect.gen(function* () {
    const fs = yield* FileSystem;
    const folder = dirname(path);
    const names = yield* ifPresent(fs.readDirectory(folder));
    if (names === undefined) yield* noteEmptyParent(folder);
    else if (names.length === 0) yield* appendLine(fs, yield* emptyFoldersFile, { version: 1, folder });
  }).pipe(Effect.ignore);

const removeEmptyParents = (path: string): Effect.Effect<void, never, FileSystem | Machine | RepoIdentity> =>
  Effect.gen(function* () {
    const identity = yield* RepoIdentity;
    const fs = yield* FileSystem;
    const { root } = yield* identity.project;
    const folder = dirname(path);
    const isBeneath = [root, (yield* Machine).home].some((top) => folder.startsWith(top + sep));
    const isOurs = isBeneath && folder !== root && (yield* Effect.isFailure(fs.readLink(folder)));
    if (!isOurs || (yield* fs.readDirectory(folder)).length > 0) return;
    if (parseLines(yield* readTextOrEmpty(fs, yield* emptyFoldersFile)).some((noted) => noted.folder === folder))
      return;
    yield* fs.remove(folder, { recursive: true });
    yield* removeEmptyParents(folder);
  }).pipe(Effect.ignore);

const make = Effect.gen(function* () {
  const fs = yield* FileSystem;
  const context = yield* Effect.context<FileEditServices>();
  const { cwd, git } = yield* Machine;
  const { project } = yield* RepoIdentity;

  const exists = (path: string): Effect.Effect<boolean> => Effect.isSuccess(fs.access(path));

  // npm and npx put node_modules folders on PATH for one run only, so those are ignored.
  const isOnPath = (name: string): Effect.Effect<boolean> =>
    Effect.flatMap(
      Effect.orElseSucceed(Config.string("PATH"), () => ""),
      (path) =>
        Effect.exists(
          path.split(delimiter).filter((folder) => isAbsolute(folder) && !folder.includes("node_modules")),
          (folder) => exists(join(folder, name)),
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

  const place = (variable: string | undefined) => Effect.provide(placeOf(variable), context);

  return AgentSettings.of({
    agents,
    targetsOf: Effect.fnUntraced(function* ({ name, variable }, scope, options = {}) {
      const agent = agentNamed(name);
      return agent ? targetsOf(agent, scope, yield* place(variable), yield* launcher, options) : [];
    }),
    hooksIn: (text) => ({ areOld: isOldSetup(text), areDisabled: parseSettingsFile(text)?.disableAllHooks === true }),
    place,
    lastHookFailure: Effect.provide(lastHookFailure, context),
    locate: (file) => Effect.provide(followOwnLinks(file), context),
    read: (file) => Effect.flatMap(readText(fs, file), (text) => checkDepth(file, text)),
    edit: (file, change) =>
      noteEmptyParent(file).pipe(
        Effect.zipRight(editSettingsFile(file, change)),
        Effect.zipRight(removeEmptyParents(file)),
        Effect.provide(context),
      ),
    isIgnoredByGit: (file) =>
      Effect.flatMap(project, ({ root, kind }) =>
        kind === "directory"
          ? Effect.succeed(false)
          : Effect.map(git.run(root, "check-ignore", "-q", "--", file), ({ exitCode }) => exitCode === 0),
      ),
    exists,
    canRun: (program) => {
      if (isAbsolute(program)) return exists(program);
      // Only the agent's shell can resolve a relative path or a variable.
      return /[\\/$%~]/.test(program) ? Effect.succeed(true) : isOnPath(program);
    },
    isAtRoot: Effect.gen(function* () {
      return (yield* Effect.orElseSucceed(fs.realPath(cwd), () => cwd)) === (yield* project).root;
    }),
    lastCall: (agent) => Effect.provide(lastCall(agent), context),
    launcher,
  });
});

export const layerAgentFiles: Layer.Layer<AgentSettings, never, FileEditServices> = Layer.effect(AgentSettings, make);
