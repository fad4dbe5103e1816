import type { Readable } from "node:stream";
import { fieldsOf, parseJson } from "../../schema/json.js";
import type { Filter } from "./bridge.js";

/** Lines as bytes, with their line ends, so that what passes is exactly what came. */
async function* linesOf(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let parts: Array<Buffer> = [];
  for await (const chunk of source) {
    let from = 0;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, from)) {
      yield Buffer.concat([...parts, chunk.subarray(from, end + 1)]);
      parts = [];
      from = end + 1;
    }
    if (from < chunk.length) parts.push(chunk.subarray(from));
  }
  if (parts.length > 0) yield Buffer.concat(parts);
}

export const toLine = (message: object): string => `${JSON.stringify(message)}\n`;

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
): Promise<void> => {
  for await (const line of linesOf(source)) for (const data of await filtered(line, filter)) await write(data);
};
