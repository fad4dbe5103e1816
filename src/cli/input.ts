import * as Effect from "effect/Effect";
import { decodeText } from "../rules/encoding.js";
import { FileUnreadable } from "../schema/errors.js";
import { limits } from "../schema/memory.js";

export const stdinUnreadable = (): FileUnreadable =>
  new FileUnreadable({ path: "standard input", reason: "it could not be read. Pipe some text into it." });

/** Stops soon after `limit` bytes, so that the caller can refuse an endless input as too large. */
export const readStdin = (limit: number): Effect.Effect<Uint8Array, FileUnreadable> =>
  Effect.async((resume) => {
    const chunks: Array<Buffer> = [];
    let size = 0;
    const finish = (): void => {
      process.stdin.destroy();
      resume(Effect.succeed(Buffer.concat(chunks)));
    };
    process.stdin.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) finish();
    });
    process.stdin.once("end", finish).once("error", () => resume(stdinUnreadable()));
  });

/** The words as one text, or standard input for a lone "-". */
export const textFrom = (words: ReadonlyArray<string>): Effect.Effect<string, FileUnreadable> =>
  words.length === 1 && words[0] === "-"
    ? Effect.map(readStdin(limits.promptBytes * 2 + 2), (bytes) => decodeText(bytes).text)
    : Effect.succeed(words.join(" "));
