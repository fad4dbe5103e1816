import { agents } from "../agents/known/index.js";
import type { Message } from "../proposals/proposals.js";
import { encodingOf } from "../text/encoding.js";
import { fieldsOf } from "../text/json.js";
import { parseLenient } from "../text/lenient-json.js";
import { chat } from "./formats.js";
import { History } from "./history.js";
import { RecordSplitter } from "./record-splitter.js";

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
