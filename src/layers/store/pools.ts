import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { WriteError } from "../../schema/errors.js";
import { editByHand, problemText } from "../../schema/memory/markdown.js";
import type { Change, Memory } from "../../schema/memory.js";
import type { FileLock } from "../../services/FileLock.js";
import { Markdown } from "../../services/Markdown.js";
import { MemoryStore, type Snapshot } from "../../services/MemoryStore.js";
import type { Notifier } from "../../services/Notifier.js";
import { Machine, type Platform } from "../../services/Platform.js";
import { type Pool, Pools } from "../../services/Pools.js";
import { RepoIdentity, rootOf } from "../../services/RepoIdentity.js";
import type { WriteAccess } from "../../services/WriteAccess.js";
import { makeTeam } from "../markdown/team.js";
import { listOrEmpty } from "../platform/files.js";
import { makeJsonStore } from "./json-file.js";
import { poolFiles } from "./side-file.js";
import { makeUseLog } from "./use-log.js";

/** A pool that is Markdown. It has no trash, and a memory gets its id from the file that it is written to. */
const markdownStore = (
  read: Effect.Effect<Snapshot>,
  write: (change: Change) => Effect.Effect<ReadonlyArray<string>, WriteError, WriteAccess>,
): MemoryStore["Type"] => ({
  read,
  deleted: Effect.succeed([]),
  earlierPools: Effect.succeed([]),
  newId: Effect.sync(randomUUID),
  update: (decide) =>
    Effect.gen(function* () {
      const { outcome, change, warnings = [] } = yield* decide((yield* read).memories);
      return { ...outcome, warnings: [...warnings, ...(change ? yield* write(change) : [])] };
    }),
});

/** The global pool's store. A memory that was moved to it left its old version in some project's trash, which a purge must reach. */
const makeGlobalStore = Effect.gen(function* () {
  const context = yield* Effect.context<Platform | FileLock>();
  const fs = yield* FileSystem;
  const { memoryDirectory } = yield* Machine;
  const store = yield* makeJsonStore((yield* poolFiles)("global"));
  const purgeElsewhere = Effect.fnUntraced(function* (purged: ReadonlyArray<Memory>) {
    const ids = new Set(purged.map(({ id }) => id));
    for (const name of (yield* listOrEmpty(fs, memoryDirectory)).filter((one) => /^[\da-f]{32}\.json$/.test(one))) {
      const other = yield* Effect.provide(makeJsonStore(Effect.succeed(join(memoryDirectory, name))), context);
      const trash = yield* Effect.orElseSucceed(other.deleted, () => []);
      const purge = trash.map(({ memory }) => memory).filter(({ id }) => ids.has(id));
      if (purge.length > 0) yield* other.update(() => Effect.succeed({ outcome: {}, change: { purge } }));
    }
  });
  return MemoryStore.of({
    ...store,
    update: (decide) =>
      store.update((live) =>
        Effect.tap(decide(live), ({ change: { purge = [] } = {} }) =>
          purge === "everything"
            ? Effect.flatMap(store.deleted, (trash) => purgeElsewhere([...live, ...trash.map(({ memory }) => memory)]))
            : Effect.when(purgeElsewhere(purge), () => purge.length > 0),
        ),
      ),
  });
});

const make = Effect.gen(function* () {
  const identity = yield* RepoIdentity;
  const markdown = yield* Markdown;
  const team = yield* makeTeam;

  const project: Pool = { kind: "project", store: yield* MemoryStore };
  const global: Pool = { kind: "global", store: yield* makeGlobalStore };
  const globalMarkdown: Pool = {
    kind: "global",
    store: markdownStore(
      Effect.map(markdown.readGlobal, ({ memories, problems }) => ({ memories, warnings: problems.map(problemText) })),
      ({ put = [], remove = [] }) => Effect.forEach([...put, ...remove], (memory) => editByHand(memory)),
    ),
  };
  // Problems in the team's files are shown by `team`, `check` and the notice of a change, so a read does not warn of them.
  const teamIn = (root: Effect.Effect<string>): Pool => ({
    kind: "team",
    store: markdownStore(
      Effect.map(Effect.flatMap(root, markdown.readTeam), ({ memories }) => ({ memories, warnings: [] })),
      team.write,
    ),
  });
  const here = teamIn(rootOf(identity));
  const visibleWith = (teams: Pool): Effect.Effect<ReadonlyArray<Pool>> =>
    Effect.map(team.isFollowed, (isOn) => [project, ...(isOn ? [teams] : []), global, globalMarkdown]);
  return Pools.of({
    team,
    useLog: yield* makeUseLog,
    of: (kind) => ({ project, team: here, global })[kind],
    visible: visibleWith(here),
    visibleIn: (root) => visibleWith(teamIn(Effect.succeed(root))),
  });
});

/** The project's pool is whichever `MemoryStore` the host has. */
export const layerPools: Layer.Layer<
  Pools,
  never,
  Platform | FileLock | RepoIdentity | MemoryStore | Markdown | Notifier
> = Layer.effect(Pools, make);
