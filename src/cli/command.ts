import * as Args from "@effect/cli/Args";
import * as Command from "@effect/cli/Command";
import * as Options from "@effect/cli/Options";
import type { Usage } from "@effect/cli/Usage";
import type { Terminal } from "@effect/platform/Terminal";
import type * as Effect from "effect/Effect";
import type { Standalone } from "../layers/hosts/standalone.js";
import type { Grammar } from "../rules/options.js";
import type { MemoryError } from "../schema/errors.js";
import { specOf } from "./options.js";

export type Action = Effect.Effect<void, MemoryError, Standalone | Terminal>;
type Words = ReadonlyArray<string>;

export interface About {
  readonly name: string;
  readonly alias?: string;
  /** The arguments as the help shows them, such as "ID [TEXT...]". Their number is checked against it. */
  readonly args: string;
  readonly summary: string;
  readonly example: string;
  /** What the shell offers for the first argument. */
  readonly choices?: ReadonlyArray<string>;
  readonly textAfter?: number;
}

export interface CliCommand extends About, Grammar {
  readonly textAfter?: number;
  readonly command: Command.Command<
    string,
    Standalone | Terminal,
    MemoryError,
    { readonly run: (words: Words) => Action; readonly words: Array<string> }
  >;
}

const namesIn = (usage: Usage): ReadonlyArray<string> => {
  if (usage._tag === "Named") return usage.names.filter((name) => name.startsWith("--")).map((name) => name.slice(2));
  if (usage._tag === "Optional" || usage._tag === "Repeated") return namesIn(usage.usage);
  return usage._tag === "Concat" || usage._tag === "Alternation"
    ? [...namesIn(usage.left), ...namesIn(usage.right)]
    : [];
};

export const defineCommand = <Given>(
  about: About,
  options: Options.Options<Given>,
  run: (given: Given, words: Words) => Action,
): CliCommand => ({
  ...about,
  options: [...namesIn(Options.getUsage(options)), "help"].map(specOf),
  command: Command.make(
    about.name,
    { run: Options.map(options, (given) => (words: Words) => run(given, words)), words: Args.repeated(Args.text()) },
    ({ run, words }) => run(words),
  ).pipe(Command.withDescription(about.summary)),
});
