import { Effect } from "effect";
import { Volume } from "memfs";
import { standaloneHost } from "../../src/layers/hosts/standalone.js";
import { inMemoryPlatform } from "../../src/layers/in-memory.js";
import { callbackNotifier } from "../../src/layers/notifier.js";
import { storePath } from "./records.js";

export const fault = (code) => Effect.fail(Object.assign(new Error(code), { code }));

/** Simulated processes on one disk in memory. Each has its own pid, and a hook before every file system call. */
export const simulatedMachine = (store) => {
  const volume = Volume.fromJSON({ [storePath]: typeof store === "string" ? store : JSON.stringify(store) });
  const alive = new Set();
  let lastPid = 0;
  const spawn = (beforeCall = undefined, options = {}) => {
    const pid = ++lastPid;
    alive.add(pid);
    const platform = inMemoryPlatform({
      volume,
      cwd: "/project",
      pid,
      isAlive: (other) => alive.has(other),
      beforeCall,
      ...options,
    });
    return { pid, run: Effect.provide(standaloneHost(platform, callbackNotifier())) };
  };
  return { volume, alive, spawn, stored: () => JSON.parse(volume.readFileSync(storePath, "utf8")) };
};
