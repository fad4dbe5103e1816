import { join } from "node:path";
import * as Effect from "effect/Effect";
import type { Memory } from "../../schema/memory/memory.js";
import { comparable } from "../../schema/text/text.js";
import type { Files } from "../../services/Files.js";
import type { GlobalStore } from "../../services/GlobalStore.js";
import type { Machine } from "../../services/Machine.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { Workspace } from "../../services/Workspace.js";
import { makeStoreReader } from "./reader.js";

export const globalFile: Effect.Effect<string, never, Workspace> = Effect.map(Workspace, ({ memoryDirectory }) =>
  join(memoryDirectory, "global.json"),
);

export const globalIdentity: Effect.Effect<RepoIdentity["Type"], never, Workspace> = Effect.map(globalFile, (file) => ({
  project: Effect.succeed({ scope: "global", kind: "origin", root: "", file }),
  earlierFiles: Effect.succeed([]),
  noteUse: Effect.void,
}));

const joined = (project: ReadonlyArray<Memory>, global: ReadonlyArray<Memory>): ReadonlyArray<Memory> => {
  const held = new Set(project.flatMap(({ id, content }) => [id, comparable(content)]));
  const others = global.filter(({ id, content }) => !held.has(id) && !held.has(comparable(content)));
  return [...project, ...others.map((memory) => ({ ...memory, global: true }))];
};

export const makeGlobalReader: Effect.Effect<GlobalStore["Type"], never, Files | Machine | Workspace> = Effect.gen(
  function* () {
    const { read, deleted } = yield* Effect.provideServiceEffect(makeStoreReader, RepoIdentity, globalIdentity);
    let last: Readonly<Record<"project" | "global" | "both", ReadonlyArray<Memory>>> | undefined;
    return {
      read,
      deleted,
      beside: (project) =>
        Effect.match(read, {
          onFailure: ({ message }) => ({ ...project, warnings: [...project.warnings, message] }),
          onSuccess: ({ memories: global, warnings }) => {
            if (last?.project !== project.memories || last.global !== global) {
              last = {
                project: project.memories,
                global,
                both: global.length === 0 ? project.memories : joined(project.memories, global),
              };
            }
            return { memories: last.both, warnings: [...project.warnings, ...warnings] };
          },
        }),
    };
  },
);
