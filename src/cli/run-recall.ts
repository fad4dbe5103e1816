import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { makeCallbackNotifier } from "../layers/platform/notifier.js";
import { splitOptions } from "../programs/chat/split-options.js";
import { recallCommand } from "../programs/recall/recall-command.js";
import { Input } from "../services/Input.js";
import { optionsOf } from "./help.js";
import { shortcut } from "./hook/shortcut.js";
import { textInput } from "./input.js";
import { notice, runCommand, showFailures, warn } from "./output.js";

/** `recall` by the shortcut. Gives nothing for help and bad usage, which are the general bundle's. */
export const runRecall = (args: ReadonlyArray<string>): Effect.Effect<void> | undefined => {
  const given = Either.getOrUndefined(splitOptions(args, { options: optionsOf(recallCommand) }));
  if (given === undefined || given.words.length + given.options.size === 0 || given.options.has("help")) return;
  return runCommand(recallCommand, given).pipe(
    Effect.provideService(Input, { ...Input.defaultValue(), ...textInput }),
    shortcut(".", makeCallbackNotifier(notice, warn)),
    showFailures(given.options.has("json")),
  );
};
