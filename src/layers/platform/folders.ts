import { posix, win32 } from "node:path";
import type { Workspace } from "../../services/Platform.js";

export const folderVariables: ReadonlyArray<string> = [
  "APPDATA",
  "XDG_DATA_HOME",
  "XDG_CONFIG_HOME",
  "NANOCODER_DATA_DIR",
  "NANOCODER_CONFIG_DIR",
];

/** Nanocoder's folders. This uses no Effect, since the launcher needs it before any bundle is loaded. */
export const nanocoderFolders = (
  platform: string,
  home: string,
  variable: (name: string) => string | undefined,
): Pick<Workspace, "dataDirectory" | "memoryDirectory" | "configDirectory"> => {
  const { resolve } = platform === "win32" ? win32 : posix;
  const appData = variable("APPDATA") ?? resolve(home, "AppData", "Roaming");
  const byPlatform = (mac: string, other: string): string =>
    platform === "win32" ? appData : platform === "darwin" ? resolve(home, "Library", mac) : other;
  const dataHome = variable("XDG_DATA_HOME") ?? byPlatform("Application Support", resolve(home, ".local/share"));
  const configHome = byPlatform("Preferences", variable("XDG_CONFIG_HOME") ?? resolve(home, ".config"));
  const dataDirectory = resolve(variable("NANOCODER_DATA_DIR") ?? resolve(dataHome, "nanocoder"));
  return {
    dataDirectory,
    memoryDirectory: resolve(dataDirectory, "memory"),
    configDirectory: resolve(variable("NANOCODER_CONFIG_DIR") ?? resolve(configHome, "nanocoder")),
  };
};
