import { dirname, join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { FileUnreadable, type GitUnavailable } from "../../schema/errors.js";
import { globsInUse } from "../../schema/memory/globs.js";
import { limits } from "../../schema/memory/memory.js";
import {
  chatExportReason,
  folderOfNotes,
  hasNotesName,
  isAgentNotes,
  isChatExport,
} from "../../schema/proposals/notes-files.js";
import type { NotesFile } from "../../schema/proposals/proposals.js";
import { textOfFile } from "../../schema/text/encoding.js";
import { Notes } from "../../services/Notes.js";
import { Files, Git, Machine } from "../../services/Platform.js";
import { checkoutRoot, RepoIdentity } from "../../services/RepoIdentity.js";
import { filesBeneath, pathWithin } from "../identity/project-files.js";
import { readBytes, unreadable } from "../platform/files.js";
import { makeNotesLines } from "./notes-lines.js";
import { loadNotesScanner } from "./notes-summaries.js";

const maxImports = 200;

interface FileToRead {
  readonly path: string;
  readonly folder?: string | undefined;
  /** The person named this very file, so it may lie anywhere, and a failure to read it is an error. */
  readonly isNamed?: boolean;
  /** The folder that a discovered file must be inside, after symlinks are resolved. */
  readonly within: string;
}

export const makeNotes = Effect.gen(function* () {
  const fs = yield* Files;
  const git = yield* Git;
  const identity = yield* RepoIdentity;
  const { cwd } = yield* Machine;

  const listFiles = (...which: ReadonlyArray<string>): Effect.Effect<ReadonlyArray<string>, GitUnavailable> =>
    Effect.gen(function* () {
      const root = yield* checkoutRoot(identity);
      if ((yield* identity.project).kind === "directory") return yield* filesBeneath(fs, root);
      return (yield* git.run(root, "--literal-pathspecs", "ls-files", "-z", ...which)).stdout.split("\0");
    });
  const trackedFiles = listFiles();

  /** A clone's link could lead to one of the person's own files, such as an ignored `.env`. */
  const isSafeTarget = Effect.fnUntraced(function* (real: string) {
    const file = yield* pathWithin(fs, yield* checkoutRoot(identity), real, false);
    const isInGit = file !== undefined && (yield* identity.project).kind !== "directory";
    return isInGit ? (yield* listFiles("--", file)).includes(file) : hasNotesName(real);
  });

  const readText = Effect.fnUntraced(function* ({ path, isNamed, within }: FileToRead) {
    const real = yield* Effect.mapError(fs.realPath(path), unreadable(path));
    if (!isNamed && (yield* pathWithin(fs, within, real, false)) === undefined) {
      return yield* new FileUnreadable({
        path,
        reason: "it leads out of the repository. Name it with --from to read it.",
      });
    }
    if (!isNamed && real !== path && !(yield* isSafeTarget(real))) {
      return yield* new FileUnreadable({
        path,
        reason: "it is a link to a file that git does not track. Name it with --from to read it.",
      });
    }
    const text = yield* textOfFile(path, (yield* readBytes(fs, path, limits.notesBytes)) ?? new Uint8Array());
    return isChatExport(text) ? yield* new FileUnreadable({ path, reason: chatExportReason }) : { real, text };
  });

  /** Reads the files and their `@path` imports, each once. */
  const readFiles = Effect.fnUntraced(function* (first: ReadonlyArray<FileToRead>) {
    const root = yield* checkoutRoot(identity);
    const { importsIn } = yield* loadNotesScanner;
    const queue = [...first];
    const files = new Map<string, NotesFile>();
    const failures: Array<FileUnreadable | GitUnavailable> = [];
    for (const next of queue) {
      const read = yield* Effect.either(readText(next));
      if (Either.isLeft(read)) failures.push(read.left);
      if (Either.isLeft(read) || files.has(read.right.real)) continue;
      const { real, text } = read.right;
      const file = yield* pathWithin(fs, root, real, false);
      const folder = next.folder ?? folderOfNotes((yield* pathWithin(fs, root, next.path, false)) ?? "");
      files.set(real, { name: file ?? next.path, file, folder, text });
      for (const path of [...new Set(importsIn(text))].slice(0, maxImports))
        queue.push({ path: resolve(dirname(real), path), folder, within: root });
    }
    return { files: [...files.values()], failures, warnings: failures.map(({ message }) => message) };
  });

  const tracked = Effect.gen(function* () {
    const files = yield* trackedFiles;
    const depth = (file: string): number => folderOfNotes(file).length;
    return [...new Set(files.filter(isAgentNotes))].sort((a, b) => depth(a) - depth(b));
  });

  return Notes.of({
    ...(yield* makeNotesLines),
    tracked,
    matchesFile: Effect.map(listFiles("--cached", "--others", "--exclude-standard"), (files) => {
      const known = new Map<string, boolean>();
      return (glob) => {
        const matches = known.get(glob) ?? globsInUse([glob], files).length > 0;
        known.set(glob, matches);
        return matches;
      };
    }),
    readTracked: Effect.gen(function* () {
      const root = yield* checkoutRoot(identity);
      return yield* readFiles((yield* tracked).map((file) => ({ path: join(root, file), within: root })));
    }),
    readAt: Effect.fn("Notes.readAt")(function* (named) {
      const path = resolve(cwd, named);
      if (named !== "-" && (yield* Effect.isSuccess(fs.readDirectory(path)))) {
        const within = yield* Effect.mapError(fs.realPath(path), unreadable(path));
        const found = (yield* filesBeneath(fs, path)).filter(hasNotesName).sort();
        return yield* readFiles(found.map((file) => ({ path: join(within, file), within })));
      }
      if (!hasNotesName(named)) return undefined;
      const read = yield* readFiles([{ path, isNamed: true, within: path }]);
      return read.files.length === 0 && read.failures[0] ? yield* read.failures[0] : read;
    }),
  });
});
