import { PassThrough } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { memoryServer } from "../mcp.js";

// The SDK drops calls in flight when its input ends, so it is not told. The process ends once they are answered.
const input = process.stdin.pipe(new PassThrough(), { end: false });

// A client that has gone is the end, not an error.
process.stdout.on("error", () => process.exit(0));
serveStdio(memoryServer, { transport: new StdioServerTransport(input, process.stdout) });
