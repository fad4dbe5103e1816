import * as Options from "@effect/cli/Options";
import * as Option from "effect/Option";
import type { OptionSpec } from "../rules/options.js";
import { categories } from "../schema/memory.js";

interface OptionHelp {
  readonly help: string;
  readonly short?: string;
  /** The placeholder of an option that takes a value. */
  readonly value?: string;
  readonly choices?: ReadonlyArray<string>;
}

const table = {
  "allow-secret": { help: "Store text that looks like a credential" },
  budget: { value: "N", help: "Token budget for this call (40-4000)" },
  category: { short: "c", value: "NAME", help: categories.join(" "), choices: categories },
  deleted: { help: "Show the trash instead" },
  discard: { help: "Drop the current list" },
  "dry-run": { help: "Show what would change, and change nothing" },
  explain: { help: "Say why each memory was kept or dropped" },
  format: { value: "FORMAT", help: "json (the default) or markdown", choices: ["json", "markdown"] },
  from: { value: "FILE", help: "A transcript, Markdown notes, or - for standard input" },
  help: { short: "h", help: "Show this help" },
  json: { help: "Print the result as JSON" },
  limit: { value: "N", help: "Most memories to consider for this call (1-50)" },
  pin: { help: "Put it in every block, and never evict it" },
  purge: { help: "Remove the text from every file, the trash included" },
  remove: { help: "Take the entries out again" },
  stale: { help: "Only memories whose files have changed or gone" },
  unpin: { help: "Recall it by keyword again" },
  user: { help: "For all of your projects, not only this one" },
} satisfies Record<string, OptionHelp>;

export const optionHelp: ReadonlyMap<string, OptionHelp> = new Map(Object.entries(table));

export const specOf = (name: string): OptionSpec => {
  const { short, value } = optionHelp.get(name) ?? {};
  return { name, short, takesValue: value !== undefined };
};

type OptionName = keyof typeof table;

export const flag = (name: OptionName): Options.Options<boolean> =>
  Options.withDescription(Options.boolean(name), table[name].help);

export const valued = (name: OptionName): Options.Options<string | undefined> => {
  const { help, short }: OptionHelp = table[name];
  const option = Options.withDescription(Options.text(name), help);
  return Options.map(Options.optional(short ? Options.withAlias(option, short) : option), Option.getOrUndefined);
};
