import { Effect, ManagedRuntime } from "effect";
import { propose, recall } from "../dist/lib/index.js";
import { inMemoryDisk } from "../dist/lib/testing.js";
import { poolName } from "../scripts/pool-name.mjs";

/** The built library, at the default budget and limit, on a disk in memory. */
export const ourRecall = (matching) => (records) => {
  const disk = inMemoryDisk();
  disk.write(`/data/memory/${poolName("/project")}`, JSON.stringify(records));
  const runtime = ManagedRuntime.make(disk.layer({ env: { NANOCODER_DATA_DIR: "/data" } }));
  return async (prompt) => (await runtime.runPromise(recall(prompt, { matching }))).memories.map(({ id }) => id);
};

export const ourProposals = async (messages) =>
  (await Effect.runPromise(Effect.provide(propose(messages), inMemoryDisk().layer()))).proposals;
