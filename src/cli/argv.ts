import * as Either from "effect/Either";
import { distance } from "fastest-levenshtein";
import { arityProblem, type Command, commandNamed } from "../programs/commands/command.js";
import { splitOptions } from "../programs/commands/split-options.js";
import { binaryName } from "../schema/agents.js";
import { BadUsage, usage } from "../schema/errors.js";
import { preview } from "../schema/text/secrets.js";
import { commandHelp, completionScript, optionsOf, rootHelp, usageOf } from "./help.js";
import { version } from "./version.js";

export type Invocation =
  | { readonly _tag: "Print"; readonly text: string }
  | { readonly _tag: "Run"; readonly command: Command; readonly args: ReadonlyArray<string>; readonly json: boolean };

const forCommand = (command: Command, args: ReadonlyArray<string>): Either.Either<Invocation, BadUsage> =>
  Either.flatMap(
    splitOptions(args, { ...command, options: optionsOf(command) }),
    ({ options, words }): Either.Either<Invocation, BadUsage> => {
      if (options.has("help")) return Either.right({ _tag: "Print", text: commandHelp(command) });
      if (words.length < command.args.min || words.length > command.args.max) return usage(arityProblem(command));
      const isFlag = (name: string): boolean => !command.options.some((option) => option.name === name && option.value);
      // @effect/cli drops an empty value. For a cue that means "none", and so does a blank one.
      const explicit = [...options].flatMap(([name, values]) =>
        (isFlag(name) ? values.slice(0, 1) : values).flatMap((value) => [`--${name}`, value || " "]),
      );
      return Either.right({
        _tag: "Run",
        command,
        args: [command.name, ...explicit, "--", ...words],
        json: options.has("json"),
      });
    },
  ).pipe(Either.mapLeft(({ message }) => new BadUsage({ message: `${message}\n${usageOf(command)}` })));

/**
 * @effect/cli finds options anywhere, even inside a user's sentence. This hands it only arguments that it
 * cannot misread: every option with an explicit value, then "--", then the words.
 */
export const normaliseArgv = (
  argv: ReadonlyArray<string>,
  commands: ReadonlyArray<Command>,
): Either.Either<Invocation, BadUsage> => {
  const find = (word: string | undefined): Command | undefined => commandNamed(commands, word);
  const [first = "--", second, ...rest] = argv;
  if (first === "--version" || first === "-v") return Either.right({ _tag: "Print", text: version });
  if (first === "--help" || first === "-h" || first === "help") {
    const command = find(second);
    return Either.right({ _tag: "Print", text: command ? commandHelp(command) : rootHelp });
  }
  if (first.startsWith("--completions")) {
    const text = completionScript(first.split("=")[1] ?? second ?? "", commands);
    return text ? Either.right({ _tag: "Print", text }) : usage("--completions takes bash, zsh or fish.");
  }
  const afterJson = first === "--json" ? find(second) : undefined;
  if (afterJson) return forCommand(afterJson, [first, ...rest]);
  const bare = first.startsWith("-");
  const command = find(bare ? "list" : first);
  if (command) return forCommand(command, bare ? argv : argv.slice(1));
  // People run a suggestion without reading it, so we never suggest a command that removes.
  const nearest = commands
    .map(({ name }) => ({ name, slips: distance(first.slice(0, 40), name) }))
    .filter(({ name, slips }) => slips <= Math.min(2, first.length / 2 - 0.5) && name !== "delete" && name !== "clear")
    .sort((a, b) => a.slips - b.slips)[0];
  const guess = nearest ? `Did you mean ${nearest.name}?` : "To find memories, use: list WORDS.";
  return usage(`Unknown command "${preview(first)}". ${guess} See: ${binaryName} --help`);
};
