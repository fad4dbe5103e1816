#!/usr/bin/env node
import { createRequire } from "node:module";
import { hookDeadlineMs } from "../../schema/deadlines.js";
import { runHook } from "../hook/ask-server.js";
import { enableCompileCache } from "../hook/compile-cache.js";
import { readEvent, writeAnswer } from "../hook/stdio.js";

const [name, ...args] = process.argv.slice(2);
const [first = "--"] = args;

// No stack trace is ever shown, and each missing file would pay for one.
Error.stackTraceLimit = 0;

/** Loads the bundle that was built from a file of this folder. A process pays only for the bundles that it needs. */
const load = (bundle: string) => {
  enableCompileCache();
  return createRequire(__filename)(`./${bundle}.cjs`);
};

/** `acp` and `mcp` have their own bundles. Every other command, a request for help and a malformed call go to `cli`. */
const bundleName = (): string => {
  const isProjectOption =
    args.length === 1 ? first.startsWith("--project=") : first === "--project" && args.length === 2;
  if (name === "acp" && (first === "--" ? args.length > 1 : !first.startsWith("-"))) return name;
  return name === "mcp" && (args.length === 0 || isProjectOption) ? name : "cli";
};

if (name === "hook" && first !== "--help" && first !== "-h") {
  // Always exit code 0: any other can make the agent swallow the prompt, or refuse a tool call.
  const exit = (): never => process.exit(0);
  process.on("uncaughtException", exit);
  // The last resort, in case the hook's own deadline (`beforeDeadline`) does not end the work.
  setTimeout(exit, hookDeadlineMs + 2000);
  const loadHook = (): typeof import("./hook.js") => load("hook");
  void runHook(args, readEvent(), (request) => loadHook().answerHere(request))
    .then(writeAnswer)
    .then(exit);
} else load(bundleName());
