import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { fieldsOf, parseJson } from "../../schema/text/json.js";
import { errorReply, linesOf, toLine } from "../rpc-lines.js";
import type { Filter } from "./bridge.js";

const filtered = async (line: Buffer, filter: Filter): Promise<ReadonlyArray<Buffer | string>> => {
  try {
    const message = fieldsOf(parseJson(line.toString()));
    return (await filter(message)).map((next) => (next === message ? line : toLine(next)));
  } catch {
    // A bug in the filter must not lose the person's message.
    return [line];
  }
};

/** Copies messages one at a time, and so in order, until the source ends. */
export const relay = async (
  source: Readable,
  filter: Filter,
  write: (data: Buffer | string) => unknown,
  refuse: (reply: object) => void,
): Promise<void> => {
  for await (const line of linesOf(source, 64, refuse))
    for (const data of await filtered(line, filter)) await write(data);
};

const maxBacklogBytes = 16 * 2 ** 20;
const timeoutMs = 5000;

/** Waits a limited time for a slow reader, then refuses requests. An endless wait would miss the editor disconnecting. */
export const withBackpressure = (reader: Writable, filter: Filter, refuse: (reply: object) => void): Filter => {
  let wait: Promise<unknown> | undefined;
  return async (message) => {
    if (reader.writableLength > maxBacklogBytes) {
      wait ??= Promise.race([new Promise((done) => reader.once("drain", done)), sleep(timeoutMs)]);
      await wait;
    }
    if (reader.writableLength <= maxBacklogBytes) {
      wait = undefined;
      return filter(message);
    }
    if (message.id !== undefined && message.method !== undefined) {
      refuse(errorReply(message.id, "The agent has stopped reading, with 16 MB waiting for it. Restart it."));
    }
    return [];
  };
};
