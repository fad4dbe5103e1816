// Setting up Node's streams would take longer than asking the server, so the hook reads and writes directly.

import { fstatSync, readSync, writeSync } from "node:fs";
import { hookDeadlineMs } from "../../schema/deadlines.js";
import { parseJson } from "../../schema/text/json.js";

const maxInputBytes = 64 * 2 ** 20;

/** A pipe that does not block says EAGAIN when it is not ready. */
const whenReady = (call: () => number): number => {
  while (process.uptime() * 1000 < hookDeadlineMs + 2000) {
    try {
      return call();
    } catch (error) {
      if (!(error instanceof Error && "code" in error && error.code === "EAGAIN")) break;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  return 0;
};

/** The JSON on standard input. It does not wait for the end of the input once the JSON is whole. */
export const readEvent = (): unknown => {
  if (fstatSync(0).isCharacterDevice()) return undefined;
  const bytes = Buffer.allocUnsafeSlow(maxInputBytes);
  const parseUpTo = (size: number): unknown => parseJson(bytes.toString("utf8", 0, size).trimStart());
  let tried = 0;
  for (let size = 0; ; ) {
    const count = whenReady(() => readSync(0, bytes, size, bytes.length - size, null));
    size += count;
    if (count === 0) return parseUpTo(size);
    // Trying a large input again only at twice the size keeps the cost linear.
    if ((size > 2 ** 20 && size < 2 * tried) || !bytes.toString("latin1", Math.max(0, size - 3), size).includes("}"))
      continue;
    tried = size;
    const event = parseUpTo(size);
    if (event !== undefined) return event;
  }
};

export const writeAnswer = (answer: string): void => {
  const bytes = Buffer.from(answer && `${answer}\n`);
  for (let at = 0; at < bytes.length; ) at += whenReady(() => writeSync(1, bytes, at)) || bytes.length;
};
