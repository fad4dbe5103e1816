import { posix, win32 } from "node:path";
import * as Config from "effect/Config";
import type * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import { Machine } from "../services/Machine.js";
import type { Workspace } from "../services/Workspace.js";

const variable = (name: string): Effect.Effect<string | undefined> =>
  Effect.match(Config.string(name), { onFailure: () => undefined, onSuccess: (value) => value || undefined });

export const makeWorkspace = (cwd: string): Effect.Effect<Context.Tag.Service<Workspace>, never, Machine> =>
  Effect.gen(function* () {
    const { platform, home } = yield* Machine;
    const { resolve } = platform === "win32" ? win32 : posix;
    const appData = (yield* variable("APPDATA")) ?? resolve(home, "AppData", "Roaming");
    const byPlatform = (mac: string, other: string): string =>
      platform === "win32" ? appData : platform === "darwin" ? resolve(home, "Library", mac) : other;

    const dataHome =
      (yield* variable("XDG_DATA_HOME")) ?? byPlatform("Application Support", resolve(home, ".local/share"));
    const configHome = byPlatform("Preferences", (yield* variable("XDG_CONFIG_HOME")) ?? resolve(home, ".config"));
    const dataDirectory = resolve((yield* variable("NANOCODER_DATA_DIR")) ?? resolve(dataHome, "nanocoder"));
    const overrides = yield* Effect.all({
      nanocoder: variable("NANOCODER_CONFIG_DIR"),
      claude: variable("CLAUDE_CONFIG_DIR"),
      codex: variable("CODEX_HOME"),
      gemini: variable("GEMINI_CLI_HOME"),
    });
    return {
      cwd: resolve(cwd),
      home,
      dataDirectory,
      memoryDirectory: resolve(dataDirectory, "memory"),
      configDirectory: resolve(overrides.nanocoder ?? resolve(configHome, "nanocoder")),
      overrides,
    };
  });
