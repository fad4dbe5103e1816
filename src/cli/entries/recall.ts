import { createRequire } from "node:module";
import * as Effect from "effect/Effect";
import { runRecall } from "../run-recall.js";

const program = runRecall(process.argv.slice(3));

if (program === undefined) {
  createRequire(__filename)("./cli.cjs");
} else {
  process.on("SIGINT", () => process.exit(130));
  Effect.runFork(program);
}
