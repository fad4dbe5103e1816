#!/usr/bin/env node
import { createRequire } from "node:module";

// Loads only the bundle that the subcommand needs.
const bundleFor = ([name]: ReadonlyArray<string>): string => (name === "recall" ? "recall" : "cli");

createRequire(__filename)(`./${bundleFor(process.argv.slice(2))}.cjs`);
