import { dirname } from "node:path";
import type * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import { decodeText, encodingOf } from "../rules/encoding.js";
import { invalidSettings } from "../rules/settings-file.js";
import type { FileUnreadable, LockTimeout, WriteFailed } from "../schema/errors.js";
import type { FileLock } from "../services/FileLock.js";
import type { Files } from "../services/Files.js";
import { ifPresent, readBytes, writeFailed } from "./files.js";

/** Edits a file that belongs to another program, keeping its mode and encoding. A file edited to "" is removed. */
export const editSettingsFile = (
  fs: Files["Type"],
  lock: Context.Tag.Service<FileLock>,
  path: string,
  edit: (text: string) => Effect.Effect<string, FileUnreadable>,
): Effect.Effect<void, FileUnreadable | WriteFailed | LockTimeout> =>
  Effect.zipRight(
    Effect.mapError(fs.makeDirectory(dirname(path), { recursive: true }), writeFailed(path)),
    lock.withLock(path, (lease) =>
      Effect.gen(function* () {
        const bytes = (yield* readBytes(fs, path)) ?? new Uint8Array();
        const { text, exact } = decodeText(bytes);
        if (!exact) return yield* invalidSettings(path, "valid UTF-8");
        const edited = yield* edit(text);
        const isLink = yield* Effect.isSuccess(fs.readLink(path));
        if (edited === "" && !isLink)
          return yield* Effect.mapError(fs.remove(path, { force: true }), writeFailed(path));
        const info = yield* Effect.mapError(ifPresent(fs.stat(path)), writeFailed(path));
        yield* lease.replace(path, encodeLike(bytes, edited), (info?.mode ?? 0o600) & 0o777);
      }),
    ),
  );

const encodeLike = (original: Uint8Array, text: string): Uint8Array => {
  const encoding = encodingOf(original);
  const marked = [0xef, 0xfe, 0xff].includes(original[0] ?? 0) ? `\ufeff${text}` : text;
  if (encoding === "utf-8") return Buffer.from(marked);
  const bytes = Buffer.from(marked, "utf16le");
  return encoding === "utf-16le" ? bytes : bytes.swap16();
};
