import type { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { FileUnreadable } from "../../schema/errors.js";
import { encodingOf, notUtf8, parseJsonc } from "../../schema/files.js";
import type { Message } from "../../schema/proposals.js";
import { fieldsOf } from "../../schema/text/json.js";
import { unreadable } from "../platform/files.js";
import { chat, History } from "./formats/history.js";
import { agents } from "./known/index.js";

const maxRecordLength = 8 * 1024 * 1024;

/**
 * Cuts JSON text, as it streams in, into records: the lines of JSON Lines, or the objects of a root array or of a root
 * object's "messages". Only one record is in memory at a time. A broken or huge one is skipped.
 */
class RecordSplitter {
  /** True once a list of messages has opened that holds nothing but objects. */
  sawList = false;
  #started = false;
  #depth = 0;
  /** The depth at which records open: 0 for lines, 1 in a root array, 2 in "messages". */
  #base = 0;
  #inString = false;
  #escaped = false;
  #record: string | undefined;
  #tail = "";
  readonly #onRecord: (json: string) => void;

  constructor(onRecord: (json: string) => void) {
    this.#onRecord = onRecord;
  }

  push(chunk: string): void {
    let from = 0;
    for (let at = 0; at < chunk.length; at++) {
      const character = chunk[at];
      if (this.#inString) {
        if (character === "\n") this.#abandon();
        else if (this.#escaped) this.#escaped = false;
        else if (character === "\\") this.#escaped = true;
        else if (character === '"') this.#inString = false;
      } else if (character === "{") {
        // In JSON Lines, a brace in the first column starts a record even if the last one never closed.
        if (this.#base === 0 && (chunk[at - 1] ?? this.#tail.at(-1)) === "\n") this.#abandon();
        if (this.#depth++ === this.#base) [this.#record, from] = ["", at];
      } else if (character === "[") {
        this.#openArray(chunk, at);
      } else if ((character === "}" || character === "]") && this.#depth > 0) {
        if (--this.#depth < this.#base) this.#base = 0;
        if (this.#depth === this.#base && this.#record !== undefined) {
          this.#onRecord(this.#record + chunk.slice(from, at + 1));
          this.#record = undefined;
        }
      } else if (character === '"') this.#inString = true;
      else if (this.#depth === this.#base && /[^\s,]/.test(character ?? ""))
        [this.sawList, this.#started] = [false, true];
    }
    if (this.#record !== undefined)
      this.#record = this.#record.length > maxRecordLength ? undefined : this.#record + chunk.slice(from);
    this.#tail = (this.#tail + chunk.slice(-64)).slice(-64);
  }

  #openArray(chunk: string, at: number): void {
    const isRoot = this.#depth === 0 && !this.#started;
    const before = (): string => this.#tail + chunk.slice(0, at);
    const isMessages =
      this.#depth === 1 && this.#base === 0 && /"messages"\s*:\s*$/.test(at < 64 ? before() : chunk.slice(at - 64, at));
    this.#depth++;
    this.#started = true;
    if (isRoot || isMessages) [this.#base, this.#record, this.sawList] = [this.#depth, undefined, true];
  }

  #abandon(): void {
    [this.#depth, this.#record, this.#inString, this.#escaped] = [this.#base, undefined, false, false];
  }
}

/** The format is detected for each record, so a record of an unknown type is skipped. */
const applyRecord = (record: unknown, history: History): boolean =>
  chat(fieldsOf(record), history) || agents.some(({ format }) => format?.(fieldsOf(record), history));

/** An agent's records, reduced to what the person typed and the model replied. */
export const toMessages = (records: ReadonlyArray<unknown>): ReadonlyArray<Message> => {
  const history = new History();
  for (const record of records) applyRecord(record, history);
  return history.messages();
};

export interface TranscriptReader {
  /** Throws on bytes that are not text. */
  readonly push: (bytes: Uint8Array) => void;
  /** Undefined when the input was in no known format. */
  readonly finish: () => ReadonlyArray<Message> | undefined;
}

export const transcriptReader = (): TranscriptReader => {
  const history = new History();
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let records = 0;
  let known = false;
  const splitter = new RecordSplitter((json) => {
    records++;
    known = applyRecord(parseJsonc(json), history) || known;
  });
  return {
    push: (bytes) => {
      decoder ??= new TextDecoder(encodingOf(bytes), { fatal: true });
      splitter.push(decoder.decode(bytes, { stream: true }));
    },
    finish: () => (known || (splitter.sawList && records === 0) ? history.messages() : undefined),
  };
};

const unknownFormat = `it is in no known format. Give a transcript of ${agents.map(({ title }) => title).join(", ")}, JSON messages, or a .md file.`;

export const readTranscript = Effect.fnUntraced(function* (
  path: string,
  bytes: Stream.Stream<Uint8Array, FileUnreadable>,
): Effect.fn.Return<ReadonlyArray<Message>, FileUnreadable> {
  const reader = transcriptReader();
  yield* Stream.runForEach(bytes, (chunk) => Effect.try({ try: () => reader.push(chunk), catch: () => notUtf8(path) }));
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
