import { PassThrough, Readable } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { eventTool } from "../../schema/agents/description.js";
import { decodeLossily } from "../../schema/text/encoding.js";
import { fieldsOf, parseJson } from "../../schema/text/json.js";
import { answerEvent } from "../mcp/events.js";
import { memoryServer, serverRuntime } from "../mcp/server.js";
import { linesOf, toLine } from "../rpc-lines.js";

const runtime = serverRuntime();
const send = (reply: object): boolean => process.stdout.write(toLine(reply));

// The SDK closes on a line of over 10 MB, and drops one that opens with a byte order mark.
async function* requests(): AsyncGenerator<string> {
  for await (const bytes of linesOf(process.stdin, 9, send)) {
    const line = decodeLossily(bytes);
    // The SDK lists every tool that it serves.
    const reply = line.includes(eventTool) ? answerEvent(runtime, fieldsOf(parseJson(line))) : undefined;
    if (reply) void reply.then(send);
    else yield line;
  }
}

// The SDK drops calls in flight when its input ends, so it is not told. The process ends once they are answered.
const input = Readable.from(requests()).pipe(new PassThrough(), { end: false });

// A client that has gone is the end, not an error.
process.stdout.on("error", () => process.exit(0));
serveStdio(() => memoryServer(runtime), { transport: new StdioServerTransport(input, process.stdout) });
