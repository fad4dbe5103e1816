import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import type { MemoryError } from "../../schema/errors.js";
import type { SlashOutcome } from "../../schema/slash.js";
import type { AgentSettings } from "../../services/AgentSettings.js";
import type { Proposing } from "../../services/capabilities.js";
import type { Report } from "./reports.js";
import type { OptionSpec, Split } from "./split-options.js";

type Words = ReadonlyArray<string>;

interface OptionHelp extends Omit<OptionSpec, "name"> {
  readonly help: string;
  /** Shell completions for its value. */
  readonly choices?: Words;
}

export interface CommandOption<Value> extends OptionHelp {
  readonly read: (values: Words) => Value;
}

export const flag = (help: string): CommandOption<boolean> => ({ help, read: (values) => values.length > 0 });

export const valued = (
  value: string,
  help: string,
  more: Partial<OptionHelp> = {},
): CommandOption<string | undefined> => ({
  ...more,
  value,
  help,
  read: (values) => values.at(-1),
});

/** An option that may be given several times. Undefined when it is not given at all. */
export const repeated = (
  value: string,
  help: string,
  more: Partial<OptionHelp> = {},
): CommandOption<Words | undefined> => ({
  ...more,
  value,
  help,
  read: (values) => (values.length > 0 ? values : undefined),
});

/** How many words a command takes besides its options, and how the help shows them. */
interface Arity {
  readonly min: number;
  readonly max: number;
  readonly usage: string;
}

export const takes = (usage: string, min: number, max = Infinity): Arity => ({ usage, min, max });
export const noArgs: Arity = takes("", 0, 0);

interface CommandInfo {
  readonly name: string;
  readonly alias?: string;
  readonly args: Arity;
  /** For a command that stores text: how many arguments come before it. */
  readonly textAfter?: number;
  /** Shell completions for the first argument. */
  readonly choices?: Words;
  readonly summary: string;
  /** An extra line for the command's own help. */
  readonly note?: string;
  readonly example: string;
}

interface ParsedArgs<Options> {
  readonly option: <Name extends keyof Options & string>(name: Name) => Options[Name];
  readonly words: Words;
  readonly isJson: boolean;
}

interface Declaration<Options, A, R> extends CommandInfo {
  readonly options: { readonly [Name in keyof Options]: CommandOption<Options[Name]> };
  readonly run: (parsed: ParsedArgs<Options>) => Effect.Effect<A, MemoryError, R>;
  readonly report: (
    result: A,
    parsed: ParsedArgs<Options>,
  ) => Effect.Effect<Report | ReadonlyArray<Report>, MemoryError, R>;
  /** What --json prints, when that is not the result itself. */
  readonly json?: (result: A) => unknown;
}

/** A command's definition. The binary, the chat commands, the help and the completions are all built from it. */
export interface Command<A = unknown, R = Proposing | AgentSettings> extends CommandInfo {
  readonly options: ReadonlyArray<OptionSpec & OptionHelp>;
  readonly execute: (
    parsed: Split,
  ) => Effect.Effect<
    { readonly result: A; readonly json: unknown; readonly reports: ReadonlyArray<Report> },
    MemoryError,
    R
  >;
}

export const command = <Options, A, R>({
  options,
  run,
  report,
  json,
  ...info
}: Declaration<Options, A, R>): Command<A, R> => ({
  ...info,
  options: Object.entries<OptionHelp>(options).map(([name, option]) => ({ ...option, name })),

  execute: Effect.fnUntraced(function* (split) {
    const parsed: ParsedArgs<Options> = {
      option: (name) => options[name].read(split.options.get(name) ?? []),
      words: split.words,
      isJson: split.options.has("json"),
    };
    const result = yield* run(parsed);
    return { result, json: json ? json(result) : result, reports: Arr.ensure(yield* report(result, parsed)) };
  }),
});

export const commandNamed = <Of extends CommandInfo>(
  commands: ReadonlyArray<Of>,
  word: string | undefined,
): Of | undefined => commands.find(({ name, alias = name }) => word === name || word === alias);

export const arityProblem = ({ name, args }: CommandInfo): string => `${name} takes ${args.usage || "no arguments."}`;

/** A command that also runs from a chat line. */
export type ChatCommand = Command<SlashOutcome, Proposing>;
