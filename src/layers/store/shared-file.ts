import { join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import { codecs } from "../../schema/codec.js";
import { type FileUnreadable, newerFormat } from "../../schema/errors.js";
import { neverSynced, type SyncState, sharedFileName } from "../../schema/sync.js";
import { fieldsOf, parseJson } from "../../schema/text/json.js";
import { Files, Machine } from "../../services/Platform.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { SharedFile } from "../../services/SharedFile.js";
import { readText } from "../platform/files.js";
import { followOwnLinks } from "../settings/own-links.js";
import { type FileEditServices, makeTextEditor } from "../settings/settings-file.js";
import { makeSideFile } from "./side-file.js";

/** Without its state, `sync` cannot tell a deleted memory from one that is new in the file. */
const ifUnknown = (path: string, text: string): Effect.Effect<SyncState, FileUnreadable> =>
  Number(fieldsOf(parseJson(text)).version) > 1 ? newerFormat(path) : Effect.succeed({ ...neverSynced, wasLost: true });

export const makeSharedFile: Effect.Effect<SharedFile["Type"], never, FileEditServices> = Effect.gen(function* () {
  const context = yield* Effect.context<FileEditServices>();
  const fs = yield* Files;
  const { cwd } = yield* Machine;
  const { project } = yield* RepoIdentity;
  const editText = yield* makeTextEditor;
  const codec = Effect.map(codecs, ({ syncState }) => syncState);
  const format = { suffix: "sync", codec, empty: neverSynced, ifUnknown };
  const states = { project: yield* makeSideFile("project", format), global: yield* makeSideFile("global", format) };

  return SharedFile.of({
    locate: (named) =>
      named === undefined
        ? Effect.map(project, ({ root }) => join(root, sharedFileName))
        : Effect.succeed(resolve(cwd, named)),
    state: (pool) => states[pool].read,
    read: (pool, path) =>
      Effect.all({
        text: Effect.flatMap(Effect.provide(followOwnLinks(path), context), (real) => readText(fs, real)),
        state: states[pool].read,
      }),
    modify: (pool, path, change) =>
      states[pool].transaction((state, save) =>
        editText(path, 0o644, (text) =>
          Effect.map(
            change({ text, state }),
            ([result, after]) => [{ result, state: after.state }, after.text] as const,
          ),
        ).pipe(Effect.flatMap(({ result, state }) => Effect.as(save(state), result))),
      ),
    withState: (pool, use) => states[pool].transaction(use),
  });
});
