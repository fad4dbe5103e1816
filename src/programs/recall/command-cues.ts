import * as Arr from "effect/Array";
import { detailsOf, memoize } from "../../schema/memory/details.js";
import type { Memory } from "../../schema/memory.js";
import { knownPrograms } from "../../schema/recall/data/shell-words.js";
import type { Call } from "../../schema/recall/recall.js";
import { oneLine } from "../../schema/text/text.js";
import { afterProgram, banPatterns, condition, needsLeave, runVerb } from "./ban-phrases.js";
import { isOption, programName, type ShellCommand } from "./shell.js";

// Which commands a memory holds: those that its `before` cue lists, and those that its text forbids.

/** Whether `args` start with `words`, as `-C app push origin` does with `push`. Options and their values may stand between them. */
const opensWith = (args: ReadonlyArray<string>, words: ReadonlyArray<string>): boolean => {
  let matched = 0;
  for (const [at, arg] of args.entries()) {
    const option = args[at - 1] ?? "";
    const mayBeValue = isOption(option) && !option.includes("=") && !option.startsWith("--no-");
    const isValue = option === "-C" || (mayBeValue && args[at + 1] === arg);
    if (arg === words[matched] && !isValue) matched++;
    else if (!isOption(arg) && !mayBeValue) break;
  }
  return matched >= words.length;
};

/** Short options count alone or bundled, so `-rf` is also `-f -r`. */
const hasOption = (given: ReadonlyArray<string>, option: string): boolean => {
  const hasLetter = (letter: string): boolean =>
    given.some((arg) => /^-[A-Za-z]{1,4}$/.test(arg) && arg.includes(letter));
  return (
    given.some((arg) => arg === option || arg.startsWith(`${option}=`)) ||
    (/^-[A-Za-z]{1,4}$/.test(option) && [...option.slice(1)].every(hasLetter))
  );
};

const isPlaceholder = (word: string): boolean => /^(?:[<[{]|\.\.\.|…)/.test(word);

/** A command's words, without a prompt sign or variables before it. After a placeholder, such as `<branch>`, only options count. */
const wordsOf = (command: string): ReadonlyArray<string> => {
  const words = Arr.dropWhile(
    command
      .trim()
      .replace(/^(["'`])(.*)\1$/, "$2")
      .split(/\s+/),
    (word) => /^(?:\$$|\w+=)/.test(word),
  );
  const [opening, rest] = Arr.span(words, (word) => !isPlaceholder(word));
  return [...opening, ...rest.filter(isOption)];
};

/** A variable, a pipe or quoted text may be the very thing that is forbidden, and we match only words and options. */
const saysMoreThanWords = (span: string): boolean => /^(?:\$ )?\w+=|[|&;"']|\$\S/.test(span);

const matchesCall = (command: string, { program, args }: Call): boolean => {
  const [name = "", ...rest] = wordsOf(command);
  const [words, options] = Arr.partition(rest, isOption);
  // What follows `--` is no option, unless the command that we look for passes options on in that way.
  const given = words.includes("--") ? args : Arr.takeWhile(args, (arg) => arg !== "--");
  // Asking for help runs nothing, and must not use up the hold.
  if (given.includes("--help") && !options.includes("--help")) return false;
  return programName(name) === program && opensWith(args, words) && options.every((option) => hasOption(given, option));
};

/** One word in backticks may be a type or a function. After "run", or as a known program, a script or with an option, it is a command. */
const looksLikeCommand = (span: string, followsRun: boolean, after: string): boolean => {
  const [name = "", ...rest] = wordsOf(span);
  return (
    (followsRun || rest.length > 0 || afterProgram.test(after)) &&
    /^[\w./-]+$/.test(name) &&
    !isOption(name) &&
    (followsRun || knownPrograms.has(name) || /^\.\/|\.sh$/.test(name) || rest.some(isOption))
  );
};

const spansIn = (text: string): ReadonlyArray<string> =>
  Array.from(text.matchAll(/`([^`\n]{1,200})`/g), ([, span = ""]) => span.trim());

const findBans = (content: string): ReadonlyArray<string> => {
  const text = oneLine(content).replace(/\*\*|__/g, "");
  return banPatterns.flatMap((pattern) =>
    Array.from(text.matchAll(pattern)).flatMap(({ groups: { verb = "", spans = "", rest = "" } = {} }) => {
      if (condition.test(rest) && !needsLeave.test(rest)) return [];
      // "Never run `git push` with `--force`" forbids only the longer form.
      const option = /^ with (?:the )?`(-[\w-]+)`/.exec(rest)?.[1];
      // In "Never run `a`, `b` is the way", the comma begins a new clause.
      const listed = /^ (?:is|does|works|only|instead)\b/.test(rest) ? spans.replace(/, ?`[^`]+`$/, "") : spans;
      return spansIn(listed)
        .filter((span) => !saysMoreThanWords(span))
        .filter((span) => looksLikeCommand(span, runVerb.test(verb), listed === spans ? rest : ""))
        .map((span) => [...wordsOf(span), ...Arr.fromNullable(option)].join(" "));
    }),
  );
};

/** The commands that a memory forbids, and names in backticks. */
export const bansOf: (memory: Memory) => ReadonlyArray<string> = memoize(({ content }) =>
  content.includes("`") ? Arr.dedupe(findBans(content)) : [],
);

export const heldCommands = (memory: Memory): ReadonlyArray<string> =>
  Arr.union(detailsOf(memory).before, bansOf(memory));

/** The memory's ban that a command breaks. A longer form that the memory recommends in its place breaks none. */
export const brokenBan = (memory: Memory, { commands }: ShellCommand): string | undefined => {
  // Finding a memory's bans is the slow part, so it waits until the text names a program that the command runs.
  const mentioned = commands.filter((calls) => calls.some(({ program }) => memory.content.includes(program)));
  const forbidden = mentioned.length > 0 ? bansOf(memory) : [];
  const recommendedOver = (ban: string): ReadonlyArray<string> =>
    spansIn(memory.content).filter(
      (span) => wordsOf(span).length > wordsOf(ban).length && !forbidden.includes(wordsOf(span).join(" ")),
    );
  const runs = (calls: ReadonlyArray<Call>, command: string): boolean =>
    calls.some((call) => matchesCall(command, call));
  return forbidden.find((ban) =>
    mentioned.some((calls) => runs(calls, ban) && !recommendedOver(ban).some((better) => runs(calls, better))),
  );
};

/** The memory's `before` cue that a command matches. */
export const matchingBefore = (memory: Memory, { commands }: ShellCommand): string | undefined =>
  detailsOf(memory).before.find((cue) => commands.some((calls) => calls.some((call) => matchesCall(cue, call))));
