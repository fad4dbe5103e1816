import { createRequire } from "node:module";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { oneShotHost } from "../../layers/hosts/one-shot.js";
import { makeCallbackNotifier } from "../../layers/notifier.js";
import { splitOptions } from "../../rules/options.js";
import { specOf } from "../options.js";
import { notice, showFailures, warn } from "../output.js";
import { showRecall } from "../recall.js";

const grammar = { options: ["explain", "budget", "limit", "json"].map(specOf) };
const given = Either.getOrUndefined(splitOptions(process.argv.slice(3), grammar));

if (given === undefined || given.words.length === 0) {
  // Help, bad usage and any other option are the general bundle's.
  createRequire(__filename)("./cli.cjs");
} else {
  const { options, words } = given;
  const json = options.has("json");
  const flags = { json, explain: options.has("explain"), budget: options.get("budget"), limit: options.get("limit") };
  process.on("SIGINT", () => process.exit(130));
  showRecall(flags, words).pipe(
    oneShotHost(".", makeCallbackNotifier(notice, warn)),
    showFailures(json),
    Effect.runFork,
  );
}
