import { PassThrough, Readable } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { isObject, isRecord } from "effect/Predicate";
import { parseJson } from "../../schema/text/json.js";
import { serveHooks } from "../mcp/hook-server.js";
import { memoryServer, serverRuntime } from "../mcp/server.js";
import { errorReply, linesOf, toLine } from "../rpc-lines.js";

// The launcher lets only `--project FOLDER` through. An agent that cannot fill in its variable leaves the name in place.
const folder =
  process.argv
    .slice(3)
    .at(-1)
    ?.replace(/^--project=/, "") ?? ".";
const project = folder === "" || folder.startsWith("${") ? "." : folder;
const runtime = serverRuntime(project);
serveHooks(project);

/** The SDK answers none of these. */
const refusalOf = (message: unknown): object | undefined => {
  if (message === undefined) return errorReply(null, "The line is not JSON in UTF-8.", -32700);
  if (!isRecord(message)) return errorReply(null, "Send one JSON object a line.");
  return isObject(message.id) ? errorReply(null, "An id is a string or a number.") : undefined;
};
const send = (reply: object): boolean => process.stdout.write(toLine(reply));

// The SDK closes on a line of over 10 MB, and drops one that opens with a byte order mark.
async function* requests(): AsyncGenerator<string> {
  for await (const bytes of linesOf(process.stdin, 9, send)) {
    const line = new TextDecoder().decode(bytes);
    if (line.trim() === "") continue;
    const refusal = refusalOf(parseJson(line));
    if (refusal) send(refusal);
    else yield line;
  }
}

// The SDK drops calls in flight when its input ends, so it is not told. The process ends once they are answered.
const input = Readable.from(requests()).pipe(new PassThrough(), { end: false });

// A client that has gone is the end, not an error.
process.stdout.on("error", () => process.exit(0));
serveStdio(() => memoryServer(runtime), { transport: new StdioServerTransport(input, process.stdout) });
