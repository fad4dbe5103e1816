import * as Args from "@effect/cli/Args";
import * as Cli from "@effect/cli/Command";
import * as Options from "@effect/cli/Options";
import { isValidationError } from "@effect/cli/ValidationError";
import * as NodePath from "@effect/platform-node/NodePath";
import * as NodeTerminal from "@effect/platform-node/NodeTerminal";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Layer from "effect/Layer";
import { standaloneHost } from "../layers/hosts/standalone.js";
import { layerBlockingFiles, layerNode } from "../layers/platform/node.js";
import { layerCallbacks } from "../layers/platform/notifier.js";
import { commands } from "../programs/commands/all.js";
import type { Command } from "../programs/commands/command.js";
import { binaryName } from "../schema/agents.js";
import { BadUsage } from "../schema/errors.js";
import { Input } from "../services/Input.js";
import { type Invocation, normaliseArgv } from "./argv.js";
import { optionsOf } from "./help.js";
import { terminalInput } from "./input.js";
import { acceptScreen } from "./screens/accept.js";
import { reviewScreen } from "./screens/review.js";
import { settingsScreen } from "./screens/settings.js";
import { notice, print, runCommand, type Screen, showFailures, warn } from "./screens/terminal.js";
import { version } from "./version.js";

/** What a command opens on a terminal, when it is given nothing. */
const screens = new Map([
  ["accept", acceptScreen],
  ["review", reviewScreen],
  ["config", settingsScreen],
]);

/** The values of an option, as `Command.execute` takes them from the chat too. */
const toCliOption = ({
  name,
  value,
  help,
}: Command["options"][number]): Options.Options<readonly [string, ReadonlyArray<string>]> => {
  const values =
    value === undefined
      ? Options.map(Options.boolean(name), (isSet) => (isSet ? ["true"] : []))
      : Options.repeated(Options.withPseudoName(Options.text(name), value));
  return Options.map(Options.withDescription(values, help), (given) => [name, given] as const);
};

const toCli = (command: Command) => {
  const options = optionsOf(command)
    .filter(({ name }) => name !== "help")
    .map(toCliOption);
  const { min, max, usage } = command.args;
  const word = Args.text({ name: usage });
  const words = max === Infinity ? Args.atLeast(word, min) : Args.between(word, min, max);
  return Cli.make(command.name, { options: Options.all(options), words }, ({ options, words }): Screen => {
    const given = { options: new Map(options.filter(([, values]) => values.length > 0)), words };
    const isBare = words.length + given.options.size === 0 && process.stdin.isTTY && process.stdout.isTTY;
    return (isBare ? screens.get(command.name) : undefined) ?? runCommand(command, given);
  }).pipe(Cli.withDescription(command.summary));
};

const execute = (invocation: Invocation): Effect.Effect<void> => {
  if (invocation._tag === "Print") return print(invocation.text);
  const { args, json } = invocation;
  const root = Cli.withSubcommands(Cli.make(binaryName), [toCli(invocation.command)]);
  const host = standaloneHost(layerNode(".", layerBlockingFiles), layerCallbacks(notice, warn));
  return Cli.run(root, { name: binaryName, version })(["node", binaryName, ...args]).pipe(
    Effect.provideService(Input, terminalInput),
    Effect.provide(Layer.mergeAll(host, NodePath.layer, NodeTerminal.layer)),
    Effect.mapError((error) =>
      isValidationError(error) ? new BadUsage({ message: `See: ${binaryName} --help` }) : error,
    ),
    showFailures(json),
  );
};

export const runCli = (argv: ReadonlyArray<string>): Effect.Effect<void> =>
  Either.match(normaliseArgv(argv, commands), {
    onLeft: (error) => showFailures(argv.includes("--json"))(error),
    onRight: execute,
  });
