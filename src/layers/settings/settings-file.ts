import { dirname, join } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import type { FileUnreadable, WriteError } from "../../schema/errors.js";
import { encodingOf, textOfFile } from "../../schema/text/encoding.js";
import { hashOf } from "../../schema/text/hash.js";
import { checkDepth } from "../../schema/text/lenient-json.js";
import { FileLock } from "../../services/FileLock.js";
import { Notifier } from "../../services/Notifier.js";
import { Machine } from "../../services/Platform.js";
import type { RepoIdentity } from "../../services/RepoIdentity.js";
import { replaceFile } from "../platform/atomic-file.js";
import { ifPresent, makePrivateDirectory, readBytes, writeFailed } from "../platform/files.js";
import { followOwnLinks } from "./own-links.js";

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

/** Encodes text in the original file's encoding, keeping its byte order mark. */
const encodeLike = (original: Uint8Array, text: string): Uint8Array => {
  const encoding = encodingOf(original);
  const marked = [0xef, 0xfe, 0xff].includes(original[0] ?? 0) ? `\ufeff${text}` : text;
  if (encoding === "utf-8") return Buffer.from(marked);
  const bytes = Buffer.from(marked, "utf16le");
  return encoding === "utf-16le" ? bytes : bytes.swap16();
};
