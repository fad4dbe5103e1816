import { join } from "node:path";
import * as Effect from "effect/Effect";
import type { GitUnavailable } from "../../schema/errors.js";
import type { OwnPoolKind } from "../../schema/memory/pools.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import { Machine } from "../../services/Platform.js";
import { type Pool, Pools } from "../../services/Pools.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { Team } from "../../services/Team.js";
import type { StoreLocation } from "./reader.js";

/** Gives the path of a pool's store. Our other files for that pool add a suffix to it. */
export const poolFiles: Effect.Effect<
  (pool: OwnPoolKind) => Effect.Effect<string, GitUnavailable>,
  never,
  RepoIdentity | Machine
> = Effect.map(Effect.all([RepoIdentity, Machine]), ([identity, { memoryDirectory }]) => {
  const projectFile = Effect.map(identity.project, ({ file }) => file);
  const globalFile = Effect.succeed(join(memoryDirectory, "global.json"));
  return (pool) => (pool === "global" ? globalFile : projectFile);
});

/** The project's pool is whichever `MemoryStore` the host has. `openStore` opens the global pool's file. */
export const makePools = <R, TeamR>(
  openStore: (location: StoreLocation) => Effect.Effect<MemoryStore["Type"], never, R>,
  teamStore: Effect.Effect<MemoryStore["Type"], never, TeamR>,
): Effect.Effect<Pools["Type"], never, R | TeamR | MemoryStore | RepoIdentity | Machine | Team> =>
  Effect.gen(function* () {
    const project: Pool = { kind: "project", store: yield* MemoryStore };
    const team: Pool = { kind: "team", store: yield* teamStore };
    const global: Pool = { kind: "global", store: yield* openStore({ file: (yield* poolFiles)("global") }) };
    // A host with a store of its own need not be in a folder that git accepts.
    const isFollowed = Effect.orElseSucceed((yield* Team).isFollowed, () => false);
    return Pools.of({
      of: (kind) => ({ project, team, global })[kind],
      visible: Effect.map(isFollowed, (isOn) => (isOn ? [project, team, global] : [project, global])),
    });
  });
