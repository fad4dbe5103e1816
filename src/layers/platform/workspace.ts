import { posix, win32 } from "node:path";
import * as Config from "effect/Config";
import * as Effect from "effect/Effect";
import type { Machine, OperatingSystem } from "../../services/Platform.js";

/** Works out the folders from the environment. */
export const makeMachine = (cwd: string, system: OperatingSystem): Effect.Effect<Machine["Type"]> =>
  Effect.gen(function* () {
    const { platform, home } = system;
    const { resolve } = platform === "win32" ? win32 : posix;
    const environment = yield* Effect.configProviderWith(Effect.succeed);
    const variable = (name: string): Effect.Effect<string | undefined> =>
      Effect.match(environment.load(Config.string(name)), {
        onFailure: () => undefined,
        onSuccess: (value) => value || undefined,
      });
    const appData = (yield* variable("APPDATA")) ?? resolve(home, "AppData", "Roaming");
    const byPlatform = (mac: string, other: string): string =>
      platform === "win32" ? appData : platform === "darwin" ? resolve(home, "Library", mac) : other;

    const dataHome =
      (yield* variable("XDG_DATA_HOME")) ?? byPlatform("Application Support", resolve(home, ".local/share"));
    const configHome = byPlatform("Preferences", (yield* variable("XDG_CONFIG_HOME")) ?? resolve(home, ".config"));
    const dataDirectory = resolve((yield* variable("NANOCODER_DATA_DIR")) ?? resolve(dataHome, "nanocoder"));
    return {
      ...system,
      cwd: resolve(cwd),
      dataDirectory,
      memoryDirectory: resolve(dataDirectory, "memory"),
      configDirectory: resolve((yield* variable("NANOCODER_CONFIG_DIR")) ?? resolve(configHome, "nanocoder")),
      variable,
    };
  });
