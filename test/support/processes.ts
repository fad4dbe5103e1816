import { Effect } from "effect";
import { Volume } from "memfs";
import { standaloneHost } from "../../src/layers/hosts/standalone.js";
import { layerInMemory } from "../../src/layers/platform/in-memory.js";
import { layerCallbacks } from "../../src/layers/platform/notifier.js";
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
    const platform = layerInMemory({
      volume,
      cwd: "/project",
      pid,
      isAlive: (other) => alive.has(other),
      beforeCall,
      ...options,
    });
    return { pid, run: Effect.provide(standaloneHost(platform, layerCallbacks())) };
  };
  return { volume, alive, spawn, stored: () => JSON.parse(volume.readFileSync(storePath, "utf8")) };
};
