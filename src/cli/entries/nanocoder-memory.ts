#!/usr/bin/env node
import { createRequire } from "node:module";
import { enableCompileCache } from "../compile-cache.js";

enableCompileCache();

const [name, ...args] = process.argv.slice(2);

// Loads only the bundle that the subcommand needs. Help and bad usage are the general bundle's, except that a hook
// must exit 0 whatever it is given.
const bundle = (): string => {
  const [first = "--"] = args;
  if (name === "hook") return first === "--help" || first === "-h" ? "cli" : "hook";
  if (name === "acp") return (first === "--" ? args.length > 1 : !first.startsWith("-")) ? "acp" : "cli";
  if (name === "mcp")
    return args.length === 0 ||
      (args.length === 1 ? first.startsWith("--project=") : first === "--project" && args.length === 2)
      ? name
      : "cli";
  return "cli";
};

// No stack trace is ever shown, and each missing file would pay for one.
Error.stackTraceLimit = 0;
createRequire(__filename)(`./${bundle()}.cjs`);
