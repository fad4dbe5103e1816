import * as Command from "@effect/cli/Command";
import { isValidationError } from "@effect/cli/ValidationError";
import * as NodePath from "@effect/platform-node/NodePath";
import * as NodeRuntime from "@effect/platform-node/NodeRuntime";
import * as NodeTerminal from "@effect/platform-node/NodeTerminal";
import * as Arr from "effect/Array";
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Exit from "effect/Exit";
import * as Layer from "effect/Layer";
import { nodePlatform } from "../layers/core.js";
import { standaloneHost } from "../layers/hosts/standalone.js";
import { callbackNotifier } from "../layers/notifier.js";
import { BadUsage } from "../schema/errors.js";
import { type Invocation, normaliseArgv } from "./argv.js";
import type { CliCommand } from "./command.js";
import { notice, print, showFailures, warn } from "./output.js";
import { binaryName, version } from "./version.js";

const execute = (commands: Arr.NonEmptyReadonlyArray<CliCommand>, invocation: Invocation): Effect.Effect<void> => {
  if (invocation._tag === "Print") return print(invocation.text);
  const { args, json } = invocation;
  const root = Command.withSubcommands(
    Command.make(binaryName),
    Arr.map(commands, ({ command }) => command),
  );
  const host = standaloneHost(nodePlatform(), callbackNotifier(notice, warn));
  return Command.run(root, { name: binaryName, version })(["node", binaryName, ...args]).pipe(
    Effect.provide(Layer.mergeAll(host, NodePath.layer, NodeTerminal.layer)),
    Effect.mapError((error) =>
      isValidationError(error) ? new BadUsage({ message: `See: ${binaryName} --help` }) : error,
    ),
    showFailures(json),
  );
};

export const runCli = (commands: Arr.NonEmptyReadonlyArray<CliCommand>): void => {
  const argv = process.argv.slice(2);
  const program = Either.match(normaliseArgv(argv, commands), {
    onLeft: (error) => showFailures(argv.includes("--json"))(error),
    onRight: (invocation) => execute(commands, invocation),
  });
  NodeRuntime.runMain(program, {
    disableErrorReporting: true,
    disablePrettyLogger: true,
    // Otherwise the process ends by itself, once its output has been flushed.
    teardown: (exit, onExit) => Exit.isFailure(exit) && onExit(Cause.isInterrupted(exit.cause) ? 130 : 1),
  });
};
