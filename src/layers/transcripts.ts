import type { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { transcriptReader } from "../rules/transcripts/reader.js";
import { FileUnreadable } from "../schema/errors.js";
import type { Message } from "../schema/proposals.js";
import { unreadable } from "./files.js";

const unknownFormat =
  "it is in no known format. Give a transcript of Nanocoder, Claude Code, Codex or Gemini CLI, JSON messages, or a .md file.";

export const readTranscript = (
  path: string,
  bytes: Stream.Stream<Uint8Array, FileUnreadable>,
): Effect.Effect<ReadonlyArray<Message>, FileUnreadable> =>
  Effect.gen(function* () {
    const reader = transcriptReader();
    yield* Stream.runForEach(bytes, (chunk) => Effect.sync(() => reader.push(chunk)));
    return reader.finish() ?? (yield* new FileUnreadable({ path, reason: unknownFormat }));
  });

export const readTranscriptFile = (
  fs: FileSystem,
  path: string,
): Effect.Effect<ReadonlyArray<Message>, FileUnreadable> =>
  readTranscript(path, Stream.mapError(fs.stream(path), unreadable(path)));
