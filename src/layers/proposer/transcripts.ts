import type { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { agents } from "../../schema/agents/known/index.js";
import { FileUnreadable } from "../../schema/errors.js";
import type { Message } from "../../schema/proposals/proposals.js";
import { notUtf8 } from "../../schema/text/encoding.js";
import { transcriptReader } from "../../schema/transcripts/reader.js";
import { unreadable } from "../platform/files.js";

const unknownFormat = `it is in no known format. Give a transcript of ${agents.map(({ title }) => title).join(", ")}, JSON messages, or a .md file.`;

export const readTranscript = (
  path: string,
  bytes: Stream.Stream<Uint8Array, FileUnreadable>,
): Effect.Effect<ReadonlyArray<Message>, FileUnreadable> =>
  Effect.gen(function* () {
    const reader = transcriptReader();
    yield* Stream.runForEach(bytes, (chunk) =>
      Effect.try({ try: () => reader.push(chunk), catch: () => notUtf8(path) }),
    );
    return reader.finish() ?? (yield* new FileUnreadable({ path, reason: unknownFormat }));
  });

export const readTranscriptFile = (
  fs: FileSystem,
  path: string,
): Effect.Effect<ReadonlyArray<Message>, FileUnreadable> =>
  Effect.flatMap(Effect.mapError(fs.stat(path), unreadable(path)), ({ type }) =>
    type === "File"
      ? readTranscript(path, Stream.mapError(fs.stream(path), unreadable(path)))
      : new FileUnreadable({ path, reason: "it is not a regular file." }),
  );
