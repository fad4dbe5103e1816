import { dirname, join, sep } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import { Machine } from "../../services/Platform.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { ifPresent, readTextOrEmpty } from "../platform/files.js";
import { appendLine, parseLines } from "../platform/json-lines.js";

// `setup --remove` takes out the folders that it leaves empty, except those that were there, and empty, before `setup`.

const listFile: Effect.Effect<string, never, Machine> = Effect.map(Machine, ({ memoryDirectory }) =>
  join(memoryDirectory, "empty-folders"),
);

/** Call this before writing a file. */
export const noteEmptyParent = (path: string): Effect.Effect<void, never, FileSystem | Machine> =>
  Effect.gen(function* () {
    const fs = yield* FileSystem;
    const folder = dirname(path);
    const names = yield* ifPresent(fs.readDirectory(folder));
    if (names === undefined) yield* noteEmptyParent(folder);
    else if (names.length === 0) yield* appendLine(fs, yield* listFile, { version: 1, folder });
  }).pipe(Effect.ignore);

export const removeEmptyParents = (path: string): Effect.Effect<void, never, FileSystem | Machine | RepoIdentity> =>
  Effect.gen(function* () {
    const fs = yield* FileSystem;
    const { root } = yield* (yield* RepoIdentity).project;
    const folder = dirname(path);
    const isBeneath = [root, (yield* Machine).home].some((top) => folder.startsWith(top + sep));
    const isOurs = isBeneath && folder !== root && (yield* Effect.isFailure(fs.readLink(folder)));
    if (!isOurs || (yield* fs.readDirectory(folder)).length > 0) return;
    if (parseLines(yield* readTextOrEmpty(fs, yield* listFile)).some((noted) => noted.folder === folder)) return;
    yield* fs.remove(folder, { recursive: true });
    yield* removeEmptyParents(folder);
  }).pipe(Effect.ignore);
