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
    // No fault of ours may cost the person a message.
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

const backlogBytes = 16 * 2 ** 20;
const patienceMs = 5000;

/** Waits for a slow reader, but not for ever, or the editor could leave unseen. After that, requests are refused. */
export const whileReading = (reader: Writable, filter: Filter, refuse: (reply: object) => void): Filter => {
  let wait: Promise<unknown> | undefined;
  return async (message) => {
    if (reader.writableLength > backlogBytes) {
      wait ??= Promise.race([new Promise((done) => reader.once("drain", done)), sleep(patienceMs)]);
      await wait;
    }
    if (reader.writableLength <= backlogBytes) {
      wait = undefined;
      return filter(message);
    }
    if (message.id !== undefined && message.method !== undefined) {
      refuse(errorReply(message.id, "The agent has stopped reading, with 16 MB waiting for it. Restart it."));
    }
    return [];
  };
};
