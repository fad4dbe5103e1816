import { PassThrough, Readable } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { decodeLossily } from "../../rules/text/encoding.js";
import { memoryServer } from "../mcp/server.js";
import { linesOf, toLine } from "../rpc-lines.js";

// The SDK closes on a line of over 10 MB, and drops one that opens with a byte order mark.
async function* requests(): AsyncGenerator<string> {
  const lines = linesOf(process.stdin, 9, (reply) => process.stdout.write(toLine(reply)));
  for await (const line of lines) yield decodeLossily(line);
}

// The SDK drops calls in flight when its input ends, so it is not told. The process ends once they are answered.
const input = Readable.from(requests()).pipe(new PassThrough(), { end: false });

// A client that has gone is the end, not an error.
process.stdout.on("error", () => process.exit(0));
serveStdio(memoryServer, { transport: new StdioServerTransport(input, process.stdout) });
