import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import * as NodeStream from "@effect/platform-node/NodeStream";
import * as Effect from "effect/Effect";
import type * as Stream from "effect/Stream";
import { unreadable } from "../layers/files.js";
import { decodeLossily, textOfFile } from "../rules/encoding.js";
import { FileUnreadable } from "../schema/errors.js";
import { limits } from "../schema/memory.js";

const open = (path: string): Readable => (path === "-" ? process.stdin : createReadStream(path));

const cannotRead = (path: string, cause: unknown): FileUnreadable =>
  unreadable(path === "-" ? "standard input" : path)({ cause });

/** A file's bytes as they arrive, or standard input's for "-". */
export const streamFrom = (path: string): Stream.Stream<Uint8Array, FileUnreadable> =>
  NodeStream.fromReadable(
    () => open(path),
    (cause) => cannotRead(path, cause),
  );

/** Stops soon after `limit` bytes, so that the caller can refuse an endless input as too large. */
export const readAll = (path: string, limit: number): Effect.Effect<Uint8Array, FileUnreadable> =>
  Effect.tryPromise({
    try: async () => {
      const chunks: Array<Uint8Array> = [];
      let size = 0;
      for await (const chunk of open(path)) {
        chunks.push(chunk);
        size += chunk.length;
        if (size > limit) break;
      }
      return Buffer.concat(chunks);
    },
    catch: (cause) => cannotRead(path, cause),
  });

const mostText = limits.promptBytes * 2 + 2;

/** The words as one text, or standard input for a lone "-". */
export const textFrom = (words: ReadonlyArray<string>, isSaved = true): Effect.Effect<string, FileUnreadable> =>
  words.length === 1 && words[0] === "-"
    ? Effect.flatMap(readAll("-", mostText), (bytes) =>
        // What was cut off for its length is refused for that, wherever the cut fell.
        isSaved && bytes.length <= mostText
          ? textOfFile("standard input", bytes)
          : Effect.succeed(decodeLossily(bytes)),
      )
    : Effect.succeed(words.join(" "));

/** A file that the person named, or standard input for "-". It may be a pipe, as from `<(git show ...)`. */
export const bytesFrom = (path: string): Effect.Effect<Uint8Array, FileUnreadable> =>
  Effect.filterOrFail(
    readAll(path, limits.fileBytes),
    (bytes) => bytes.length <= limits.fileBytes,
    () => new FileUnreadable({ path, reason: "it is over 64 MB. Split it into smaller files." }),
  );
