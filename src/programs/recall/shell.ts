import * as Arr from "effect/Array";
import * as Either from "effect/Either";
import { type Command, parse, type Word } from "unbash";
import { maxPathLength } from "../../schema/memory/globs.js";
import {
  changesFolder,
  everydayGit,
  everydayPrograms,
  runners,
  shells,
  valuedWrapperOption,
  wrappers,
} from "../../schema/recall/data/shell-words.js";
import type { Call } from "../../schema/recall/recall.js";
import { fieldsOf, itemsOf, textOf } from "../../schema/text/json.js";

// Reads a shell command to tell what it runs, and on which files. Nothing is run.

const maxCommandLength = 200_000;
const maxScriptDepth = 4;

export interface ShellCommand {
  /** Each command of the script: as it was typed, and then as each of its wrappers runs it. */
  readonly commands: ReadonlyArray<ReadonlyArray<Call>>;
  /** The words that may name a file, each with the folder that the script has changed to by then. */
  readonly words: ReadonlyArray<{ readonly word: string; readonly folder: string }>;
  /** The text of its heredocs, and what it writes to files. */
  readonly written: string;
  /** Where it leaves the shell, or "" if it does not change folders. */
  readonly folder: string;
}

/** What a subshell changes only for itself. */
interface ShellState {
  folder: string;
  readonly variables: Map<string, string>;
}

export const isOption = (word: string): boolean => /^--?[A-Za-z]/.test(word);

export const programName = (word: string): string => word.replace(/^.*[\\/]|\.(?:exe|cmd)$/gi, "").toLowerCase();

export const inFolder = (folder: string, path: string): string => (/^(?:[/~]|\w:)/.test(path) ? path : folder + path);

const isCommandNode = (node: unknown): node is Command => fieldsOf(node).type === "Command";

/** A word with its variables filled in. In a Windows path a backslash parts folders, where the parser takes it for an escape. */
const textOfWord = ({ text, value }: Word, { variables }: ShellState): string => {
  const plain =
    /[\w.:]\\[\w.*]/.test(text) && !/\s/.test(text) ? text.replace(/["']/g, "").replaceAll("\\", "/") : value;
  return text.startsWith("'")
    ? plain
    : plain
        .replace(/\$\{(\w+)\}|\$(\w+)/g, (found, braced, bare) => variables.get(braced ?? bare) ?? found)
        .slice(0, maxCommandLength);
};

/** The words of the command that a wrapper runs, or none. */
const wrappedBy = ([name = "", ...args]: ReadonlyArray<string>): ReadonlyArray<string> => {
  const program = programName(name);
  if (program === "find") return args.slice(args.findIndex((word) => /^-exec(?:dir)?$/.test(word)) + 1 || args.length);
  const isRunner = runners.test(`${program} ${args[0]}`);
  const onlyLooksUp = program === "command" && /^-[vV]$/.test(args[0] ?? "");
  if (onlyLooksUp || !(isRunner || wrappers.has(program) || shells.has(program))) return [];
  const rest = args.slice(Number(isRunner));
  const start = rest.findIndex(
    (word, at) =>
      !/^(?:\w+=|-|[\d.]+[smhd]?$)/.test(word) &&
      !(valuedWrapperOption.test(rest[at - 1] ?? "") && !/^sudo -[nEk]$/.test(`${program} ${rest[at - 1]}`)),
  );
  return start < 0 ? [] : rest.slice(start);
};

/** The script that a call runs, as in `sh -c SCRIPT`. */
const scriptOf = ({ program, args }: Call): string | undefined => {
  if (program === "eval") return args.join(" ");
  const at = args.findIndex((word) => /^-(?:[a-z]*c|Command)$/.test(word));
  return (shells.has(program) || /^(?:pwsh|powershell)$/.test(program)) && at >= 0 ? args[at + 1] : undefined;
};

/** The parts of a word that may be a path: all of it, an option's value, or any name with an extension in a longer text. */
const possiblePaths = (text: string): ReadonlyArray<string> => {
  // A test's name or a line number may follow a file's.
  const whole = text.replace(/^--?[\w-]+=/, "").replace(/(?<=\.\w{1,9}):.*/s, "");
  const isPlain = whole.length <= maxPathLength && !/[\n"'(;]/.test(whole) && !whole.startsWith("-");
  const inText = /[\s"'(:]/.test(text)
    ? text.split(/[^\p{L}\p{N}_./@~-]+/u).filter((part) => /\w\.\w{1,9}$/.test(part.slice(-12)))
    : [];
  return [...(isPlain && whole !== "" ? [whole] : []), ...inText];
};

export const readShell = (command: string): ShellCommand => {
  const commands: Array<ReadonlyArray<Call>> = [];
  const words: Array<ShellCommand["words"][number]> = [];
  const written: Array<string> = [];

  const readScript = (script: string, state: ShellState, depth: number): void => {
    // PowerShell completes a folder with a backslash, which the parser would take to escape what follows.
    const text = script.slice(0, maxCommandLength).replace(/(?<=\w)\\(?= -[A-Za-z]|;)/g, "/");
    if (depth <= maxScriptDepth) Either.try(() => visit(parse(text), state, depth));
  };

  const visitCommand = (node: Command, state: ShellState, depth: number): void => {
    for (const one of [...node.prefix, ...node.suffix])
      if (one.type === "Assignment" && one.value.type === "Word")
        state.variables.set(one.name, textOfWord(one.value, state));
    const typed = Arr.fromNullable(node.name).concat(node.args.filter((one) => one.type === "Word"));
    // A message such as `-m "--force"` is no option.
    const values = typed.map(
      (word, at) =>
        (/^["']-/.test(word.text) && isOption(typed[at - 1]?.text ?? "") ? " " : "") + textOfWord(word, state),
    );
    const calls: Array<Call> = [];
    for (let rest: ReadonlyArray<string> = values; rest.length > 0 && calls.length < 10; rest = wrappedBy(rest)) {
      const call = { program: programName(rest[0] ?? ""), args: rest.slice(1) };
      const script = scriptOf(call);
      calls.push(call);
      if (script !== undefined) {
        commands.push(calls);
        readScript(script, subshellOf(state), depth + 1);
        return;
      }
    }
    const { program = "", args = [] } = calls.at(-1) ?? {};
    const heredocs = node.redirects.flatMap((one) => (one.type === "HereDoc" ? [one.body.text] : []));
    const targets = node.redirects.flatMap((one) =>
      one.type === "Redirect" && one.target ? [textOfWord(one.target, state)] : [],
    );
    if (shells.has(program) && args.every(isOption))
      for (const script of heredocs) readScript(script, subshellOf(state), depth + 1);
    if (calls.length > 0) commands.push(calls);

    const moved = args.includes("-C") ? args[args.indexOf("-C") + 1] : undefined;
    const folder = moved === undefined || /^\d+$/.test(moved) ? state.folder : `${inFolder(state.folder, moved)}/`;
    const target = changesFolder.has(program) ? args.find((word) => !word.startsWith("-")) : undefined;
    if (target) state.folder = `${inFolder(state.folder, target)}/`.slice(0, maxPathLength);
    else for (const word of [...values, ...targets, ...heredocs].flatMap(possiblePaths)) words.push({ word, folder });
    const writes = /^(?:echo|printf)$/.test(program)
      ? targets.length > 0
      : /^(?:sed|perl)$/.test(program) && args.some((word) => /^-\w*i/.test(word));
    written.push(...heredocs, ...(writes ? [args.join(" ")] : []));
  };

  /** Goes through every node, since a command can stand almost anywhere. */
  const visit = (node: unknown, outer: ShellState, depth: number): void => {
    if (typeof node !== "object" || node === null) return;
    const { type, parts, script, value, elements, name, wordlist } = fieldsOf(node);
    const state = type === "Subshell" || type === "CommandExpansion" ? subshellOf(outer) : outer;
    if (type === "For")
      state.variables.set(
        textOf(fieldsOf(name).value),
        itemsOf(wordlist)
          .map((word) => fieldsOf(word).value)
          .join(" "),
      );
    // The parser works out a word's parts and an assignment's value only when they are asked for.
    const lazy = type === "Assignment" ? value : (parts ?? script ?? elements);
    for (const child of lazy ? [lazy] : Object.values(node)) visit(child, state, depth);
    if (isCommandNode(node)) visitCommand(node, state, depth);
  };

  const state: ShellState = {
    folder: "",
    variables: new Map([
      ["HOME", "~"],
      ["PWD", "."],
    ]),
  };
  readScript(command, state, 0);
  return { commands, words, written: written.join("\n"), folder: state.folder };
};

const subshellOf = ({ folder, variables }: ShellState): ShellState => ({ folder, variables: new Map(variables) });

/** What each command runs in the end, without the programs that only look around. */
export const significantCalls = ({ commands }: ShellCommand): ReadonlyArray<Call> =>
  commands
    .flatMap((calls) => calls.slice(-1))
    .filter((call) => scriptOf(call) === undefined)
    .filter(
      ({ program, args }) =>
        !everydayPrograms.has(program) && !(program === "git" && args.some((word) => everydayGit.has(word))),
    );
