import { dirname } from "node:path";
import type { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import type { WriteFailed } from "../../schema/errors.js";
import { type Fields, fieldsOf, parseJson } from "../../schema/text/json.js";
import type { FileFailure } from "../../services/Platform.js";
import { ifPresent, makePrivateDirectory } from "./files.js";

/** Parses JSON Lines. A truncated line, or one that is not an object, gives no fields. */
export const parseLines = (text: string): ReadonlyArray<Fields> =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => fieldsOf(parseJson(line)));

/** Appends a line in one atomic write, and returns the previous size. The leading newline ends any truncated line. */
export const appendLine = (
  fs: FileSystem,
  path: string,
  value: object,
): Effect.Effect<number, FileFailure | WriteFailed> =>
  Effect.gen(function* () {
    const info = yield* ifPresent(fs.stat(path));
    if (info === undefined) yield* makePrivateDirectory(fs, dirname(path));
    // A write to a FIFO would wait for ever.
    else if (info.type !== "File") return yield* Effect.fail({ description: "it is not a regular file" });
    yield* fs.writeFileString(path, `\n${JSON.stringify(value)}`, { mode: 0o600, flag: "a" });
    return Number(info?.size ?? 0);
  });
