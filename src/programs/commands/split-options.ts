import * as Either from "effect/Either";
import { distance } from "fastest-levenshtein";
import { type BadUsage, usage } from "../../schema/errors.js";
import { knownCategory } from "../../schema/memory/categories.js";
import { preview } from "../../schema/text/secrets.js";

export interface OptionSpec {
  readonly name: string;
  readonly short?: string | undefined;
  /** The placeholder of an option that takes a value. */
  readonly value?: string | undefined;
  readonly mayBeEmpty?: boolean | undefined;
}

interface Grammar {
  readonly options: ReadonlyArray<OptionSpec>;
  /** For a command that stores text: how many arguments come before the text, in which options are just words. */
  readonly textAfter?: number | undefined;
  /** Chat text is not quoted, so it may start with another program's flag. */
  readonly isChat?: boolean | undefined;
}

export interface Split {
  /** By long name. A flag has the value "true". */
  readonly options: ReadonlyMap<string, ReadonlyArray<string>>;
  readonly words: ReadonlyArray<string>;
}

interface ParsedOption {
  readonly name: string;
  readonly value: string;
  readonly next: number;
}

/** "-", "-5" and a quoted sentence that starts with a dash are not options. */
const looksLikeOption = (word: string): boolean => /^--?[A-Za-z][\w-]*(?:=|$)/.test(word);

const closingQuotes = new Map(Object.entries({ '"': '"', "'": "'", "`": "`", "“": "”", "‘": "’" }));

const parseOption = (
  args: ReadonlyArray<string>,
  at: number,
  { options, isChat }: Grammar,
): Either.Either<ParsedOption, BadUsage> => {
  const [, flag = "", attached] = /^([^=]*)(?:=(.*))?$/s.exec(args[at] ?? "") ?? [];
  const spec = options.find(({ name, short }) => flag === `--${name}` || (short !== undefined && flag === `-${short}`));
  if (spec === undefined)
    return usage(`Unknown option ${preview(flag)}. If it is part of your text, put -- before the text.`);
  const { name } = spec;
  if (spec.value === undefined)
    return attached === undefined
      ? Either.right({ name, value: "true", next: at + 1 })
      : usage(`${flag} takes no value.`);
  const value = attached ?? args[at + 1];
  const next = at + (attached === undefined ? 2 : 1);
  if (
    value === undefined ||
    (value === "" && !spec.mayBeEmpty) ||
    (attached === undefined && looksLikeOption(value)) ||
    value === "--"
  )
    return usage(`${flag} needs a value.`);
  const closingQuote = isChat ? closingQuotes.get(value.charAt(0)) : undefined;
  if (closingQuote === undefined) return Either.right({ name, value, next });
  // A chat line has not been through a shell, so a quoted value is still split into words.
  const pieces = [value.slice(1), ...args.slice(next)];
  const last = pieces.findIndex((piece) => piece.endsWith(closingQuote));
  if (last < 0) return usage(`The value of ${flag} has no closing quote.`);
  const quoted = pieces.slice(0, last + 1).join(" ");
  return Either.right({ name, value: quoted.slice(0, -1), next: next + last });
};

/** Whether a word is one of the options, cut short or mistyped. */
const resemblesOption = (word: string, { options }: Grammar): boolean => {
  const typed = word.replace(/^--?|=.*/gs, "").toLowerCase();
  return [...options, { name: "help", short: "h" }].some(
    ({ name, short }) =>
      word.split("=")[0] === `-${short}` ||
      (typed.length >= 3 && name.startsWith(typed)) ||
      distance(typed.slice(0, 40), name) <= (name.length > 4 ? 2 : 1),
  );
};

/** Options after stored text count only when they cannot be part of it. */
const splitText = (text: ReadonlyArray<string>, grammar: Grammar): Either.Either<Split, BadUsage> => {
  const [first = "", ...rest] = text;
  if (looksLikeOption(rest[0] ?? "")) {
    const trailing = splitOptions(rest, { options: grammar.options });
    const quoted = /\s/.test(first);
    if (Either.isLeft(trailing) && quoted) return trailing;
    if (Either.isRight(trailing) && trailing.right.words.length === 0) {
      const { options } = trailing.right;
      const isProse = options.has("help") || knownCategory(options.get("category")?.at(-1) ?? "project") === undefined;
      if (quoted || !isProse) return Either.right({ options, words: [first] });
    }
  }
  // Unquoted text may still end in `--category NAME` or `--category=NAME`.
  for (const at of [text.length - 2, text.length - 1].filter((at) => at > 0)) {
    const last = Either.getOrUndefined(parseOption(text, at, grammar));
    if (last?.name === "category" && last.next === text.length && knownCategory(last.value) !== undefined) {
      return Either.right({ options: new Map([["category", [last.value]]]), words: text.slice(0, at) });
    }
  }
  return Either.right({ options: new Map(), words: text });
};

/** Tells options from free text, for both the command line and slash commands. */
export const splitOptions = (args: ReadonlyArray<string>, grammar: Grammar): Either.Either<Split, BadUsage> => {
  const options = new Map<string, ReadonlyArray<string>>();
  const add = (name: string, values: ReadonlyArray<string>): unknown =>
    options.set(name, [...(options.get(name) ?? []), ...values]);
  const words: Array<string> = [];
  for (let at = 0; at < args.length; ) {
    const word = args[at] ?? "";
    if (word === "--") return Either.right({ options, words: [...words, ...args.slice(at + 1)] });
    const opensText = grammar.isChat && words.length === grammar.textAfter && !resemblesOption(word, grammar);
    if (looksLikeOption(word) && !opensText) {
      const parsed = parseOption(args, at, grammar);
      if (Either.isLeft(parsed)) return Either.left(parsed.left);
      add(parsed.right.name, [parsed.right.value]);
      at = parsed.right.next;
    } else if (words.length === grammar.textAfter) {
      return Either.map(splitText(args.slice(at), grammar), (text) => {
        for (const [name, values] of text.options) add(name, values);
        return { options, words: [...words, ...text.words] };
      });
    } else {
      words.push(word);
      at++;
    }
  }
  return Either.right({ options, words });
};

/** Reads two opposite flags, listed as on and then off. Undefined when neither is given. */
export const parseSwitch = (flags: Readonly<Record<string, boolean>>): Either.Either<boolean | undefined, BadUsage> => {
  const [on, off] = Object.values(flags);
  return on && off
    ? usage(`Give --${Object.keys(flags).join(" or --")}, not both.`)
    : Either.right(on || off ? on : undefined);
};
