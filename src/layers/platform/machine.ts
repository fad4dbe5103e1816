import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import * as Config from "effect/Config";
import * as Effect from "effect/Effect";
import { hasProperty } from "effect/Predicate";
import { type Machine, missingStamp, type OperatingSystem } from "../../services/Platform.js";
import { absolutePath, folderVariables, nanocoderFolders } from "./folders.js";
import { processGit } from "./git.js";

/** Works out the folders from the environment. */
export const makeMachine = Effect.fnUntraced(function* (
  cwd: string,
  system: OperatingSystem,
): Effect.fn.Return<Machine["Type"]> {
  const { platform, home } = system;
  const environment = yield* Effect.configProviderWith(Effect.succeed);
  const variable = (name: string): Effect.Effect<string | undefined> =>
    Effect.match(environment.load(Config.string(name)), {
      onFailure: () => undefined,
      onSuccess: (value) => value || undefined,
    });
  const values = yield* Effect.forEach(folderVariables, variable);
  const folders = nanocoderFolders(platform, home, (name) => values[folderVariables.indexOf(name)]);
  return { ...system, ...folders, cwd: absolutePath(platform, cwd), variable };
});

// Uses `statSync` because this runs on every prompt, and `FileSystem.stat` is asynchronous and has no ctime.
const stamp = (path: string): string | undefined => {
  try {
    const info = statSync(path, { throwIfNoEntry: false });
    if (info === undefined) return missingStamp;
    // Two writes within one tick of the file system's clock look alike, so a fresh stamp proves nothing.
    const tick = info.mtimeMs % 1000 === 0 ? 2500 : 50;
    if (Date.now() - info.ctimeMs < tick) return undefined;
    return `${info.ino}:${info.size}:${info.mtimeMs}:${info.ctimeMs}`;
  } catch {
    return undefined;
  }
};

const isAlive = (pid: number): boolean => {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasProperty(error, "code") && error.code === "EPERM";
  }
};

/** Only Linux has pid namespaces, and gives each an inode. */
const pidSpace = (): string =>
  process.platform === "linux" && existsSync("/proc/self/ns/pid") ? `ns${statSync("/proc/self/ns/pid").ino}` : "host";

export const makeNodeMachine = (cwd: string): Effect.Effect<Machine["Type"]> =>
  Effect.suspend(() =>
    makeMachine(cwd, {
      platform: process.platform,
      pid: process.pid,
      pidSpace: pidSpace(),
      home: homedir(),
      git: processGit,
      isAlive: (pid) => Effect.sync(() => isAlive(pid)),
      stamp: (path) => Effect.sync(() => stamp(path)),
    }),
  );
