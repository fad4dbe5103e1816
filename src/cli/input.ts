import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import * as NodeStream from "@effect/platform-node/NodeStream";
import * as Effect from "effect/Effect";
import { readTranscript } from "../layers/agents/transcripts.js";
import { unreadable } from "../layers/platform/files.js";
import { binaryName } from "../schema/agents.js";
import { FileUnreadable } from "../schema/errors.js";
import { decodeLossily, textOfFile } from "../schema/files.js";
import { limits } from "../schema/memory.js";
import { Input } from "../services/Input.js";

const openInput = (path: string): Readable => (path === "-" ? process.stdin : createReadStream(path));

const cannotRead = (path: string, cause: unknown): FileUnreadable =>
  unreadable(path === "-" ? "standard input" : path)({ cause });

/** Stops soon after `limit` bytes, so that the caller can refuse an endless input as too large. */
const readAll = (path: string, limit: number): Effect.Effect<Uint8Array, FileUnreadable> =>
  Effect.tryPromise({
    try: async () => {
      const chunks: Array<Uint8Array> = [];
      let size = 0;
      for await (const chunk of openInput(path)) {
        chunks.push(chunk);
        size += chunk.length;
        if (size > limit) break;
      }
      return Buffer.concat(chunks);
    },
    catch: (cause) => cannotRead(path, cause),
  });

const maxTextBytes = limits.promptBytes * 2 + 2;

const textFrom = (words: ReadonlyArray<string>, isSaved = true): Effect.Effect<string, FileUnreadable> =>
  words.length === 1 && words[0] === "-"
    ? Effect.flatMap(readAll("-", maxTextBytes), (bytes) =>
        // What was cut off for its length is refused for that, wherever the cut fell.
        isSaved && bytes.length <= maxTextBytes
          ? textOfFile("standard input", bytes)
          : Effect.succeed(decodeLossily(bytes)),
      )
    : Effect.succeed(words.join(" "));

/** A file that the person named, or standard input for "-". It may be a pipe, as from `<(git show ...)`. */
const bytesFrom = (path: string): Effect.Effect<Uint8Array, FileUnreadable> =>
  Effect.filterOrFail(
    readAll(path, limits.fileBytes),
    (bytes) => bytes.length <= limits.fileBytes,
    () => new FileUnreadable({ path, reason: "it is over 64 MB. Split it into smaller files." }),
  );

/** In a terminal, arguments may name files and standard input. */
export const terminalInput: Input["Type"] = Input.of({
  text: textFrom,
  bytes: bytesFrom,
  commandPrefix: binaryName,
  path: Effect.succeed,
  transcript: (path) =>
    readTranscript(
      path === "-" ? "standard input" : path,
      NodeStream.fromReadable(
        () => openInput(path),
        (cause) => cannotRead(path, cause),
      ),
    ),
});
