// What the hook and the server agree on. The hook loads this before anything else, so it imports only from Node.

import { existsSync, lstatSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { absolutePath, nanocoderFolders } from "../../layers/platform/folders.js";
import { fieldsOf, parseJson, textOf } from "../../schema/text/json.js";
import { version } from "../version.js";

/** One hook event, with all that the process which answers it must know of the process which received it. */
export interface HookRequest {
  readonly args: ReadonlyArray<string>;
  readonly input: unknown;
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Names this try at answering the event, in the conversation's log. It is unrelated to the event kind "attempt". */
  readonly attempt: string;
  /** Earlier attempts, whose answers nobody saw. */
  readonly abandoned: ReadonlyArray<string>;
}

/** The variables that the agents' contracts read. No others reach the server. */
export const hookVariables = /^(?:CLAUDE_PROJECT_DIR|COPILOT_(?:CLI|HOME)|HOME|USERPROFILE|NANOCODER_MEMORY_BRIDGE)$/;

export const randomName = (): string => Math.random().toString(36).slice(2, 10);

export const ownFolders = (): ReturnType<typeof nanocoderFolders> =>
  nanocoderFolders(process.platform, homedir(), (name) => process.env[name] || undefined);

/** Equal for two processes that give the same answers. With NANOCODER_CONFIG_DIR, a project's preferences do not count. */
export const installation = (): string =>
  JSON.stringify([version, ownFolders(), homedir(), Boolean(process.env.NANOCODER_CONFIG_DIR)]);

/** Whether a path is a real folder of this user's, with none of these permission bits. */
export const isOwnFolder = (path: string, forbiddenBits: number): boolean => {
  try {
    const info = lstatSync(path);
    return (
      info.isDirectory() &&
      (process.getuid === undefined || (info.uid === process.getuid() && (info.mode & forbiddenBits) === 0))
    );
  } catch {
    return false;
  }
};

/** Holds a socket for each running server. On Windows it holds a file with the name of each one's pipe. */
export const socketFolder = (): string => join(ownFolders().memoryDirectory, "sockets");

/** The system would cut a longer path, without saying so. */
export const fitsSocket = (path: string): boolean => process.platform === "win32" || Buffer.byteLength(path) <= 103;

const addressOf = (entry: string): string =>
  process.platform === "win32" ? textOf(fieldsOf(parseJson(readFileSync(entry, "utf8"))).pipe) : entry;

/**
 * The start of the socket names for the checkout that holds a folder. A hook asks only those, so that a suspended agent
 * in another project cannot slow it. It uses FNV-1a, since loading `node:crypto` takes longer than asking.
 */
export const socketPrefix = (folder: string): string => {
  const spelled = absolutePath(process.platform, folder);
  const start = existsSync(spelled) ? realpathSync.native(spelled) : spelled;
  let root = start;
  while (root !== dirname(root) && !existsSync(join(root, ".git"))) root = dirname(root);
  const path = root === dirname(root) ? start : root;
  return `${([...path].reduce((hash, unit) => Math.imul(hash ^ unit.charCodeAt(0), 16777619), 2166136261) >>> 0).toString(36)}-`;
};

/** Connects to a server, and removes what a killed one left behind. */
export const connectTo = (entry: string): Socket =>
  connect(addressOf(entry)).on("error", ({ code }: NodeJS.ErrnoException) => {
    try {
      if (code === "ECONNREFUSED" || code === "ENOENT") rmSync(entry);
    } catch {
      // Another process was quicker.
    }
  });
