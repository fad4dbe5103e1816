import { join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { sharedFileName } from "../../schema/sync.js";
import { Files } from "../../services/Files.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { SharedFile } from "../../services/SharedFile.js";
import { Workspace } from "../../services/Workspace.js";
import { readText } from "../platform/files.js";
import { followOwnLinks } from "../settings/own-links.js";
import { type EditNeeds, editTextFile } from "../settings/settings-file.js";

export const layerSharedFile: Layer.Layer<SharedFile, never, EditNeeds> = Layer.effect(
  SharedFile,
  Effect.gen(function* () {
    const context = yield* Effect.context<EditNeeds>();
    const fs = yield* Files;
    const { cwd } = yield* Workspace;
    const { project } = yield* RepoIdentity;
    return SharedFile.of({
      locate: (named) =>
        named === undefined
          ? Effect.map(project, ({ root }) => join(root, sharedFileName))
          : Effect.succeed(resolve(cwd, named)),
      read: (path) =>
        Effect.provide(
          Effect.flatMap(followOwnLinks(path), (real) => readText(fs, real)),
          context,
        ),
      edit: (path, change) => Effect.provide(editTextFile(path, change, 0o644), context),
    });
  }),
);
