import { basename, dirname, join, resolve, sep } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import { type FileUnreadable, type GitUnavailable, type WriteError, WriteFailed } from "../../schema/errors.js";
import { checkDepth, encodingOf, textOfFile } from "../../schema/files.js";
import { hashOf } from "../../schema/text/hash.js";
import { FileLock } from "../../services/FileLock.js";
import { Notifier } from "../../services/Notifier.js";
import { Machine } from "../../services/Platform.js";
import { RepoIdentity, rootOf } from "../../services/RepoIdentity.js";
import { replaceFile } from "../platform/atomic-file.js";
import { ifPresent, makePrivateDirectory, readBytes, writeFailed } from "../platform/files.js";

const maxLinks = 40;

/** The real path of a file that need not exist. Links committed to the repository are refused, since they could lead anywhere. */
export const followOwnLinks = Effect.fn("followOwnLinks")(function* (file: string, worktree?: string) {
  const fs = yield* FileSystem;
  const { git, home } = yield* Machine;
  const identity = yield* RepoIdentity;
  const { kind } = yield* identity.project;
  const root = worktree ?? (yield* rootOf(identity));
  // If the repository is the home folder, its links are the person's own.
  // A folder outside git may be an unpacked archive, whose links are no more theirs than a clone's.
  const isClone =
    (kind !== "directory" || worktree !== undefined) &&
    root !== (yield* Effect.orElseSucceed(fs.realPath(home), () => home));

  const isCommitted = (link: string): Effect.Effect<boolean, GitUnavailable> =>
    Effect.map(
      git.run(dirname(link), "ls-files", "--", `:(icase,literal)${basename(link)}`),
      ({ exitCode, stdout }) => exitCode !== 0 || stdout !== "",
    );

  let links = 0;
  const follow = Effect.fnUntraced(function* (path: string): Effect.fn.Return<string, WriteFailed | GitUnavailable> {
    if (dirname(path) === path) return path;
    const real = join(yield* follow(dirname(path)), basename(path));
    const link = yield* Effect.orElseSucceed(fs.readLink(real), () => undefined);
    if (link === undefined) return real;
    const target = resolve(dirname(real), link);
    if (isClone && real.startsWith(root + sep) && (yield* isCommitted(real))) {
      const reason = `the repository holds ${real} as a link to ${target}. Replace the link, or edit its target by hand.`;
      return yield* new WriteFailed({ path: file, reason });
    }
    if (++links > maxLinks) return yield* new WriteFailed({ path: file, reason: "its links form a loop. Mend them." });
    return yield* follow(target);
  });
  return yield* follow(file);
});

/** Encodes text in the original file's encoding, keeping its byte order mark. */
const encodeLike = (original: Uint8Array, text: string): Uint8Array => {
  const encoding = encodingOf(original);
  const marked = [0xef, 0xfe, 0xff].includes(original[0] ?? 0) ? `\ufeff${text}` : text;
  if (encoding === "utf-8") return Buffer.from(marked);
  const bytes = Buffer.from(marked, "utf16le");
  return encoding === "utf-16le" ? bytes : bytes.swap16();
};
export type FileEditServices = FileSystem | FileLock | Notifier | RepoIdentity | Machine;

type EditText = <A, E, R>(
  file: string,
  newMode: number,
  edit: (text: string) => Effect.Effect<readonly [A, string | undefined], E, R>,
) => Effect.Effect<A, E | WriteError, R>;

/** Edits files outside our own folder, keeping their mode and encoding. A file that is edited to "" is removed. */
export const makeTextEditor: Effect.Effect<EditText, never, FileEditServices> = Effect.gen(function* () {
  const context = yield* Effect.context<FileEditServices>();
  const fs = yield* FileSystem;
  const lock = yield* FileLock;
  const { warn } = yield* Notifier;
  const { memoryDirectory } = yield* Machine;
  return (file, newMode, edit) =>
    Effect.gen(function* () {
      const path = yield* Effect.provide(followOwnLinks(file), context);
      const isLink = yield* Effect.isSuccess(fs.readLink(file));
      yield* makePrivateDirectory(fs, memoryDirectory);
      // The lock lies in our own folder, so that nothing beside the file is opened or removed.
      const result = yield* lock.withLock(join(memoryDirectory, `settings-${hashOf(path)}`), (lease) =>
        Effect.gen(function* () {
          const bytes = (yield* readBytes(fs, path)) ?? new Uint8Array();
          const text = yield* textOfFile(path, bytes);
          const [result, edited] = yield* edit(text);
          if (edited === undefined || (edited === text && text !== "")) return result;
          if (edited === "" && !isLink)
            return yield* Effect.as(Effect.mapError(fs.remove(path, { force: true }), writeFailed(path)), result);
          yield* Effect.mapError(fs.makeDirectory(dirname(path), { recursive: true }), writeFailed(path));
          const info = yield* Effect.mapError(ifPresent(fs.stat(path)), writeFailed(path));
          yield* replaceFile(fs, lease, path, encodeLike(bytes, edited), (info?.mode ?? newMode) & 0o777);
          return result;
        }),
      );
      if (isLink) yield* warn([`${file} is a link, so the change was made in ${path}`]);
      return result;
    });
});

export const editSettingsFile = (
  file: string,
  edit: (text: string) => Effect.Effect<string, FileUnreadable>,
): Effect.Effect<void, WriteError, FileEditServices> =>
  Effect.flatMap(makeTextEditor, (editText) =>
    editText(file, 0o600, (text) =>
      Effect.map(Effect.flatMap(checkDepth(file, text), edit), (edited) => [undefined, edited] as const),
    ),
  );
