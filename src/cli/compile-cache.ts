import { lstatSync, mkdirSync } from "node:fs";
import Module from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";
import { nanocoderFolders } from "../layers/platform/folders.js";

/**
 * Lets Node keep our compiled code, from version 22.8. The cache is code that will be run, so it is used only in a folder
 * that nobody else can write. Where our data folder does not exist yet, nothing is created.
 */
export const enableCompileCache = (): void => {
  if (!("enableCompileCache" in Module) || typeof Module.enableCompileCache !== "function") return;
  const { memoryDirectory } = nanocoderFolders(process.platform, homedir(), (name) => process.env[name] || undefined);
  const folder = join(memoryDirectory, "compile-cache");
  const isPrivate = (path: string): boolean => {
    const info = lstatSync(path);
    return (
      info.isDirectory() &&
      (process.getuid === undefined || (info.uid === process.getuid() && (info.mode & 0o022) === 0))
    );
  };
  try {
    if (!isPrivate(memoryDirectory)) return;
    mkdirSync(folder, { mode: 0o700, recursive: true });
    if (isPrivate(folder)) Module.enableCompileCache(folder);
  } catch {
    // The binary only starts more slowly.
  }
};
