import { basename, delimiter, isAbsolute, join } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Config from "effect/Config";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { entryName } from "../rules/agents/entries.js";
import { checkDepth } from "../rules/lenient-json.js";
import type { Agent, Launcher } from "../schema/agents.js";
import { AgentSettings } from "../services/AgentSettings.js";
import { Machine } from "../services/Machine.js";
import { RepoIdentity } from "../services/RepoIdentity.js";
import { Workspace } from "../services/Workspace.js";
import type { Core } from "./core.js";
import { readText } from "./files.js";
import { followOwnLinks } from "./own-links.js";
import { type EditNeeds, editSettingsFile } from "./settings-file.js";

const make = Effect.gen(function* () {
  const fs = yield* FileSystem;
  const context = yield* Effect.context<EditNeeds>();
  const identity = yield* RepoIdentity;
  const isWindows = (yield* Machine).platform === "win32";
  const { home, configDirectory, overrides } = yield* Workspace;

  /** The files in a project's root, or else the user's own. */
  const filesIn = (root: string | undefined): Record<Agent, { readonly hook?: string; readonly mcp: string }> => {
    const claude = root ? join(root, ".claude") : (overrides.claude ?? join(home, ".claude"));
    const codex = root ? join(root, ".codex") : (overrides.codex ?? join(home, ".codex"));
    const gemini = join(root ?? overrides.gemini ?? home, ".gemini", "settings.json");
    return {
      claude: {
        hook: join(claude, "settings.json"),
        mcp: root ? join(root, ".mcp.json") : join(overrides.claude ?? home, ".claude.json"),
      },
      codex: { hook: join(codex, "hooks.json"), mcp: join(codex, "config.toml") },
      gemini: { hook: gemini, mcp: gemini },
      nanocoder: { mcp: join(root ?? configDirectory, ".mcp.json") },
    };
  };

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
    if (!isWindows && (yield* isOnPath(entryName))) return [entryName] satisfies Launcher;
    const [node = "node", script = ""] = process.argv;
    const named = basename(script).startsWith(entryName);
    const path = named ? script : yield* Effect.orElseSucceed(fs.realPath(script), () => script);
    return [(yield* isOnPath(basename(node))) ? basename(node) : node, path] satisfies Launcher;
  });

  return AgentSettings.of({
    filesOf: (agent, scope) =>
      Effect.map(identity.project, ({ root }) => {
        const { hook, mcp } = filesIn(scope === "project" ? root : undefined)[agent];
        return [...(hook ? [{ part: "hook", file: hook } as const] : []), { part: "mcp", file: mcp }];
      }),
    locate: (file) => Effect.provide(followOwnLinks(file), context),
    read: (file) => Effect.flatMap(readText(fs, file), (text) => checkDepth(file, text)),
    edit: (file, change) => Effect.provide(editSettingsFile(file, change), context),
    launcher,
    isWindows,
  });
});

export const AgentSettingsFiles: Layer.Layer<AgentSettings, never, Core> = Layer.effect(AgentSettings, make);
