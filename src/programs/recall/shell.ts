import {
  changesFolder,
  everydayGit,
  everydayPrograms,
  shells,
  wrappers,
} from "../../schema/recall/data/shell-words.js";
import type { Call } from "../../schema/recall/recall.js";

const maxCommandLength = 4000;
/** A word with its quoted parts and escaped spaces, or a separator between commands. In `dir src\ -r` no space is escaped. */
const token = /(?:"[^"]*"|'[^']*'|\\ (?=[\p{L}\d])|[^\s;&|()<>"'`])+|[;&|()\n`]/gu;

export interface ShellCommand {
  /** Without the programs that only look around. */
  readonly calls: ReadonlyArray<Call>;
  /** Words that may name a file, from the folder in which the command starts. */
  readonly paths: ReadonlyArray<string>;
  /** Where it leaves the shell, or "" if it does not change folders. */
  readonly folder: string;
}

/** The words of each command in a script, without their quotes. */
const simpleCommands = (command: string): ReadonlyArray<ReadonlyArray<string>> => {
  const found: Array<Array<string>> = [[]];
  // A here-document is data, and not commands.
  const script = command
    .slice(0, maxCommandLength)
    .replace(/<<-? ?['"]?(\w+)['"]?([^\n]*)[\s\S]*?(?:\n\s*\1\b|$)/g, "$2");
  for (const word of script.replaceAll("\\\n", " ").match(token) ?? []) {
    if (/^[;&|()\n`]$/.test(word)) found.push([]);
    else found.at(-1)?.push(word.replace(/"([^"]*)"|'([^']*)'|\\( )/g, "$1$2$3"));
  }
  return found;
};

const nameOf = (word: string): string => word.replace(/^.*[\\/]|\.(?:exe|cmd)$/g, "").toLowerCase();

/** Reads enough of a shell's grammar to tell what is run, and on which files. Nothing is expanded or run. */
export const readShell = (command: string, depth = 0): ShellCommand => {
  const calls: Array<Call> = [];
  const paths: Array<string> = [];
  let folder = "";
  const from = (path: string): string => (/^(?:[\\/]|\w:)/.test(path) ? path : folder + path).replaceAll("\\", "/");
  for (const words of simpleCommands(command)) {
    const start = words.findIndex((word) => !wrappers.has(word) && !/^(?:\w+=|-|\d+\w?$)/.test(word));
    const [first, ...args] = start < 0 ? [] : words.slice(start);
    if (first === undefined) continue;
    const program = nameOf(first);
    const script = shells.has(program) && /^-\w*c$/.test(args[0] ?? "") ? args[1] : undefined;
    if (script !== undefined && depth < 2) {
      const inner = readShell(script, depth + 1);
      calls.push(...inner.calls);
      paths.push(...inner.paths.map(from));
      continue;
    }
    const target = args.find((word) => !word.startsWith("-"));
    if (changesFolder.has(program) && target) folder = `${from(target)}/`;
    // A test's name or a line number may follow a file's.
    paths.push(
      ...[first, ...args]
        .filter((word) => !word.startsWith("-"))
        .map((word) => from(word.replace(/(?<=\.\w+):.*/, ""))),
    );
    const [module, ...rest] = /^py(?:thon[\d.]*)?$/.test(program) && args[0] === "-m" ? args.slice(1) : [];
    const looksAround = program === "git" && args.some((word) => everydayGit.has(word));
    if (!everydayPrograms.has(program) && !looksAround)
      calls.push(module ? { program: module, args: rest } : { program, args });
  }
  return { calls, paths: [...new Set(paths)], folder };
};
