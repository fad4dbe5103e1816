import type { Message } from "../../schema/proposals.js";
import { encodingOf } from "../encoding.js";
import { parseLenient } from "../lenient-json.js";
import { applyRecord } from "./formats.js";
import { History } from "./history.js";
import { RecordSplitter } from "./record-splitter.js";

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
    known = applyRecord(parseLenient(json), history) || known;
  });
  return {
    push: (bytes) => {
      decoder ??= new TextDecoder(encodingOf(bytes), { fatal: true });
      splitter.push(decoder.decode(bytes, { stream: true }));
    },
    finish: () => (known || (splitter.sawList && records === 0) ? history.messages() : undefined),
  };
};
