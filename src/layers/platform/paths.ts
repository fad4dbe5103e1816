import { posix, win32 } from "node:path";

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
