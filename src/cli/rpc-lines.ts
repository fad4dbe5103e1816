import { parseJson } from "../schema/text/json.js";

export const toLine = (message: object): string => `${JSON.stringify(message)}\n`;

export const errorReply = (id: unknown, message: string, code = -32600): object => ({
  jsonrpc: "2.0",
  id: id ?? null,
  error: { code, message },
});

const idField = /"id"\s*:\s*("[^"]*"|\d+)/.source;
const plainField = /"\w+"\s*:\s*"[^"]*"/.source;
const leadingId = new RegExp(`^\\s*\\{\\s*(?:${plainField}\\s*,\\s*)*${idField}`);
const trailingId = new RegExp(`${idField}(?:\\s*,\\s*${plainField})*\\s*\\}\\s*$`);
const kept = 300;

/**
 * JSON-RPC lines as bytes, with their line ends, so that what passes is exactly what came. A line over the limit is
 * not held: `refuse` is given the error reply for it.
 */
export async function* linesOf(
  source: AsyncIterable<Buffer>,
  megabytes: number,
  refuse: (reply: object) => void,
): AsyncGenerator<Buffer> {
  const limit = megabytes * 2 ** 20;
  let parts: Array<Buffer> = [];
  let size = 0;
  for await (const chunk of source) {
    for (let from = 0; from < chunk.length; ) {
      const end = chunk.indexOf(10, from) + 1 || chunk.length;
      parts.push(chunk.subarray(from, end));
      size += end - from;
      from = end;
      if (size > limit) {
        const all = Buffer.concat(parts);
        parts = [Buffer.concat([all.subarray(0, kept), all.subarray(-kept)])];
      }
      if (chunk[end - 1] !== 10) continue;
      const line = Buffer.concat(parts);
      if (size <= limit) yield line;
      else {
        const id = (leadingId.exec(line.toString()) ?? trailingId.exec(line.toString()))?.[1];
        refuse(errorReply(parseJson(id ?? ""), `The message is over ${megabytes} MB, the limit. Send less at a time.`));
      }
      [parts, size] = [[], 0];
    }
  }
  if (size > 0 && size <= limit) yield Buffer.concat(parts);
}
