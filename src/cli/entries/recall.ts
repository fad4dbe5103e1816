import { createRequire } from "node:module";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { makeCallbackNotifier } from "../../layers/platform/notifier.js";
import { splitOptions } from "../../programs/chat/split-options.js";
import { recallCommand } from "../../programs/recall/recall-command.js";
import { Input } from "../../services/Input.js";
import { optionsOf } from "../help.js";
import { shortcut } from "../hook/shortcut.js";
import { textInput } from "../input.js";
import { notice, runCommand, showFailures, warn } from "../output.js";

const options = optionsOf(recallCommand);
const given = Either.getOrUndefined(splitOptions(process.argv.slice(3), { options }));

if (given === undefined || given.words.length + given.options.size === 0 || given.options.has("help")) {
  // Help and bad usage are the general bundle's.
  createRequire(__filename)("./cli.cjs");
} else {
  process.on("SIGINT", () => process.exit(130));
  runCommand(recallCommand, given).pipe(
    Effect.provideService(Input, { ...Input.defaultValue(), ...textInput }),
    shortcut(".", makeCallbackNotifier(notice, warn)),
    showFailures(given.options.has("json")),
    Effect.runFork,
  );
}
