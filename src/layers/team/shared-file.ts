import { basename, dirname, join, resolve } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import { codecs } from "../../schema/codec.js";
import { type FileUnreadable, newerFormat } from "../../schema/errors.js";
import { withoutCredentials } from "../../schema/memory/origin.js";
import { neverSynced, type SyncState, sharedFileName } from "../../schema/team/state.js";
import { fieldsOf, parseJson } from "../../schema/text/json.js";
import { Citations } from "../../services/Citations.js";
import { Files, Git, Machine } from "../../services/Platform.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { SharedFile } from "../../services/SharedFile.js";
import { Team } from "../../services/Team.js";
import { tempFilesOf } from "../platform/atomic-file.js";
import { readText } from "../platform/files.js";
import { followOwnLinks } from "../settings/own-links.js";
import { type FileEditServices, makeTextEditor } from "../settings/settings-file.js";
import { makeSideFile } from "../store/side-file.js";

/** Without its state, `sync` cannot tell a deleted memory from one that is new in the file. */
const ifUnknown = (path: string, text: string): Effect.Effect<SyncState, FileUnreadable> =>
  Number(fieldsOf(parseJson(text)).version) > 1 ? newerFormat(path) : Effect.succeed({ ...neverSynced, wasLost: true });

/** Also removes the temp files that a killed write left beside the file, where git would show them. */
export const makeSharedEditor: Effect.Effect<SharedFile["Type"]["edit"], never, FileEditServices> = Effect.map(
  Effect.all([FileSystem, makeTextEditor]),
  ([fs, editText]) =>
    (path, change) => {
      const removeTempFiles = Effect.flatMap(tempFilesOf(fs, path), (temps) =>
        Effect.forEach(temps, (temp) => fs.remove(temp)),
      );
      return editText(path, 0o644, (text) => Effect.zipRight(Effect.ignore(removeTempFiles), change(text)));
    },
);

export const makeSharedFile: Effect.Effect<SharedFile["Type"], never, FileEditServices | Team | Citations> = Effect.gen(
  function* () {
    const context = yield* Effect.context<FileEditServices>();
    const fs = yield* Files;
    const { cwd } = yield* Machine;
    const team = yield* Team;
    const git = yield* Git;
    const { project } = yield* RepoIdentity;
    const askGit = (path: string, ...args: ReadonlyArray<string>): Effect.Effect<string> =>
      Effect.match(git.run(dirname(path), ...args), { onFailure: () => "", onSuccess: ({ stdout }) => stdout });
    const { checkoutOf } = yield* Citations;
    const edit = yield* makeSharedEditor;
    const realPathOf = (path: string): Effect.Effect<string> =>
      Effect.orElseSucceed(Effect.provide(followOwnLinks(path), context), () => path);
    const codec = Effect.map(codecs, ({ syncState }) => syncState);
    const format = { suffix: "sync", codec, empty: neverSynced, ifUnknown };
    const states = { project: yield* makeSideFile("project", format), global: yield* makeSideFile("global", format) };

    return SharedFile.of({
      locate: (named) => (named === undefined ? team.path : Effect.succeed(resolve(cwd, named))),
      isTeamFile: Effect.fnUntraced(function* (path) {
        const real = yield* realPathOf(path);
        const checkout = yield* checkoutOf(dirname(real));
        const teamFiles = [yield* team.path, ...(checkout?.isOurs ? [join(checkout.root, sharedFileName)] : [])];
        if ((yield* Effect.forEach(teamFiles, realPathOf)).includes(real)) return true;
        // Another clone of this origin shares the person's pool, and so their choice to follow.
        const origin =
          basename(real) === sharedFileName ? yield* askGit(real, "config", "--get", "remote.origin.url") : "";
        return origin !== "" && withoutCredentials(origin.trim()) === (yield* project).scope;
      }),
      mergeBase: (path) =>
        Effect.flatMap(realPathOf(path), (real) => askGit(real, "cat-file", "blob", `:1:./${basename(real)}`)),
      edit,
      state: (pool) => states[pool].read,
      read: (pool, path) =>
        Effect.all({
          text: Effect.flatMap(Effect.provide(followOwnLinks(path), context), (real) => readText(fs, real)),
          state: states[pool].read,
        }),
      modify: (pool, path, change) =>
        states[pool].transaction((state, save) =>
          edit(path, (text) =>
            Effect.map(
              change({ text, state }),
              ([result, after]) => [{ result, state: after.state }, after.text] as const,
            ),
          ).pipe(Effect.flatMap(({ result, state }) => Effect.as(save(state), result))),
        ),
      withState: (pool, use) => states[pool].transaction(use),
    });
  },
);
