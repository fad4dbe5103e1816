import { mkdirSync } from "node:fs";
import Module from "node:module";
import { join } from "node:path";
import { isOwnFolder, ownFolders } from "./socket.js";

/**
 * Lets Node keep our compiled code, from version 22.8. The cache is code that will be run, so it is used only in a folder
 * that nobody else can write. Where our data folder does not exist yet, nothing is created.
 */
export const enableCompileCache = (): void => {
  if (!("enableCompileCache" in Module) || typeof Module.enableCompileCache !== "function") return;
  const { memoryDirectory } = ownFolders();
  const folder = join(memoryDirectory, "compile-cache");

  try {
    if (!isOwnFolder(memoryDirectory, 0o022)) return;
    mkdirSync(folder, { mode: 0o700, recursive: true });
    if (isOwnFolder(folder, 0o022)) Module.enableCompileCache(folder);
  } catch {
    // The binary only starts more slowly.
  }
};
