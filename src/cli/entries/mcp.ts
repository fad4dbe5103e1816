import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { memoryServer } from "../mcp.js";

// A client that has gone is the end, not an error.
process.stdout.on("error", () => process.exit(0));
serveStdio(memoryServer);
