import { join } from "node:path";
import * as Effect from "effect/Effect";
import type { GitUnavailable } from "../../schema/errors.js";
import type { PoolKind } from "../../schema/memory/pools.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import { Machine } from "../../services/Platform.js";
import { type Pool, Pools } from "../../services/Pools.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import type { StoreLocation } from "./reader.js";

/** Gives the path of a pool's store. Our other files for that pool add a suffix to it. */
export const poolFiles: Effect.Effect<
  (pool: PoolKind) => Effect.Effect<string, GitUnavailable>,
  never,
  RepoIdentity | Machine
> = Effect.map(Effect.all([RepoIdentity, Machine]), ([identity, { memoryDirectory }]) => {
  const projectFile = Effect.map(identity.project, ({ file }) => file);
  const globalFile = Effect.succeed(join(memoryDirectory, "global.json"));
  return (pool) => (pool === "global" ? globalFile : projectFile);
});

/** The project's pool is whichever `MemoryStore` the host has. `openStore` opens the global pool's file. */
export const makePools = <R>(
  openStore: (location: StoreLocation) => Effect.Effect<MemoryStore["Type"], never, R>,
): Effect.Effect<Pools["Type"], never, R | MemoryStore | RepoIdentity | Machine> =>
  Effect.gen(function* () {
    const project: Pool = { kind: "project", store: yield* MemoryStore };
    const global: Pool = { kind: "global", store: yield* openStore({ file: (yield* poolFiles)("global") }) };
    return Pools.of({ of: (kind) => ({ project, global })[kind], visible: Effect.succeed([project, global]) });
  });
