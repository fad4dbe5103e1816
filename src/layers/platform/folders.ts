import { posix, win32 } from "node:path";
import type { Workspace } from "../../services/Platform.js";

/** On Windows, Git Bash writes `C:\code` as `/c/code`, Cygwin as `/cygdrive/c/code` and editors as `/c:/code`. */
const withDrive = (path: string): string =>
  path.replace(/^(?:\\\\\?\\|(?:\/cygdrive)?\/)([a-z])(?::[\\/]?|\/|$)/i, "$1:\\");

/**
 * The one form of a path that comes from outside: from an agent, a person or the environment. Like `resolve`, it reads
 * each part from the one before. On Windows it has backslashes and a capital drive letter.
 */
export const absolutePath = (platform: string, ...parts: ReadonlyArray<string>): string =>
  platform === "win32"
    ? win32.resolve(...parts.map(withDrive)).replace(/^[a-z]:/, (drive) => drive.toUpperCase())
    : posix.resolve(...parts);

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
