import * as Either from "effect/Either";
import { BadUsage } from "../schema/errors.js";
import { type Grammar, type OptionSpec, type Split, splitOptions } from "./options.js";
import { preview } from "./secrets.js";

const flags = (...names: ReadonlyArray<string>): ReadonlyArray<OptionSpec> =>
  names.map((name) => ({ name, takesValue: false }));
const category: OptionSpec = { name: "category", short: "c", takesValue: true };

const grammars = {
  remember: { options: [category, ...flags("pin", "allow-secret")], textAfter: 0 },
  list: { options: [category, ...flags("stale", "deleted")] },
  delete: { options: flags("purge") },
  clear: { options: flags("purge") },
  restore: { options: [] },
  edit: { options: [category, ...flags("pin", "unpin", "allow-secret")], textAfter: 1 },
  confirm: { options: [] },
  propose: { options: flags("discard") },
  accept: { options: [] },
} satisfies Record<string, Grammar>;

export type SlashName = keyof typeof grammars;

export interface SlashCommand extends Split {
  readonly name: SlashName;
}

export const slashDescriptions = [
  { name: "remember", description: "Save a fact about this project", hint: "[-c CATEGORY] [--pin] TEXT" },
  {
    name: "memory",
    description: "List, correct and propose project memories",
    hint: "list | delete ID | clear | restore [ID] | edit ID TEXT | confirm ID | propose | accept N",
  },
] as const;

const aliases = new Map([
  ["ls", "list"],
  ["rm", "delete"],
]);

const isSubcommand = (word: string): word is SlashName => word !== "remember" && Object.hasOwn(grammars, word);

const commandStart = /^\s*([/:])(remember|memory)(?=\s|$)/i;

/** "/memory" or ":memory", as the line spells it. Undefined when the line is not one of our commands. */
export const spellingOf = (line: string): string | undefined => commandStart.exec(line)?.[1]?.concat("memory");

export const isRememberLine = (line: string): boolean => commandStart.exec(line)?.[2]?.toLowerCase() === "remember";

/** Takes a line for which `spellingOf` is defined. */
export const parseSlash = (line: string): Either.Either<SlashCommand, BadUsage> => {
  const [, ...args] = line.trim().split(/\s+/);
  const [first = "-"] = args;
  const bare = first.startsWith("-");
  const word = bare ? "list" : (aliases.get(first.toLowerCase()) ?? first.toLowerCase());
  const name = isRememberLine(line) ? "remember" : isSubcommand(word) ? word : undefined;
  const usage = (problem: string): BadUsage =>
    new BadUsage({ message: `${problem}\nUsage: ${spellingOf(line)} ${slashDescriptions[1].hint}` });
  if (name === undefined) return Either.left(usage(`Unknown subcommand "${preview(first)}".`));
  return Either.flatMap(
    splitOptions(name === "remember" || bare ? args : args.slice(1), { ...grammars[name], isChat: true }),
    (split) =>
      split.words.length > 0 && (name === "clear" || name === "propose")
        ? Either.left(usage(`${name} takes no arguments.`))
        : Either.right({ name, ...split }),
  );
};
