import type { Launcher } from "../../schema/agents.js";
import { shellWord } from "../../schema/text/text.js";
import type { KnownAgent } from "./formats/description.js";

// A person may have chained, piped or wrapped our hook's command. These edits touch only our own words in it.

/** A shell word, quoted or not, that ends in `ending`. */
const word = (ending: string): string =>
  `(?:'[^']*${ending}'|"[^"]*${ending}"|(?:"\\$[^"]*")?[^\\s'";&|(){}=]*${ending})`;
/** What may come before the binary: node, or a package runner with its flags. */
const runner = `(?:(?:& (?="))?${word("node(?:\\.exe)?")}(?: -\\S+)*|(?:npx|bunx|pnpm (?:dlx|exec))(?: -\\S+)*) +`;
const binary = word("nanocoder-memory(?:\\.\\w+|@[\\w.]+)?");

const callOf = (agent: string): RegExp =>
  new RegExp(`(?<![^\\s'";&|({])(?:${runner})?(${binary}) +hook +${agent}(?![\\w-])`, "g");

/** What `setup` itself may have put after the call. */
const guard = /^\s*(?:(?:\|\| (?:true|exit 0)|(?:2>\$\{unset-\S+)?; exit 0)\s*)?$/;

export interface HookCommand {
  /** Our binary's name or path. Undefined where a package runner fetches it. */
  readonly program: string | undefined;
  /** The command with our call replaced by `call`, or just `whole` when the person added nothing. */
  readonly updated: (call: string, whole: string) => string;
  /** The person's part of the command, or "" when there is none. */
  readonly userPart: string;
}

const withoutCall = (before: string, after: string): string => {
  const startsCommand = /(?:^|;|&&|\n)\s*$/.test(before);
  if (guard.test(after) && startsCommand) return before.replace(/(?:;|&&)?\s*$/, "").trim();
  const next = /^\s*(?:(?:\|\| (?:true|exit 0)|(?:2>\$\{unset-\S+)?; exit 0)\s*)?(?:;|&&|\n)\s*/.exec(after);
  if (next && startsCommand) return before + after.slice(next[0].length);
  // The person's wrapper or pipe needs some command where ours was.
  return before + (/[^|]\|\s*$/.test(before) ? "cat >/dev/null" : "true") + after;
};

const wrappers =
  /^(?:env|timeout|nice|ionice|nohup|stdbuf|time|exec|command|sudo|npx|node|cmd|(?:ba|z|da)?sh|if|then|else|do|!)$/;

/** Whether a word after `before` is run as a program: it opens a command, or follows only known wrappers and their arguments. */
const isProgramAfter = (before: string): boolean => {
  const unquoted = before.replace(/'[^']*'|"[^"]*"/g, "text");
  const [, outside, inside] = /^([^'"]*)['"](.*)$/s.exec(unquoted) ?? [];
  // Within the person's quotes it is only text, unless they hold a shell's script.
  if (outside !== undefined && !outside.endsWith("$(") && !inside?.includes("$("))
    return /\s[-/]\w*c\s+$/.test(outside) && isProgramAfter(outside) && isProgramAfter(inside ?? "");
  const words = (unquoted.split(/[;|({\n`]|(?<!>)&/).at(-1) ?? "").split(/\s+/).filter(Boolean);
  const isArgument = (word: string, at: number): boolean =>
    at > 0 && (/^(?:-|\/c$|\d)/.test(word) || /^-[usknco]$/.test(words[at - 1] ?? ""));
  return words.every(
    (word, at) => /^\w+=/.test(word) || wrappers.test(word.replace(/.*\//, "")) || isArgument(word, at),
  );
};

/** Undefined for a command that does not call our hook. */
export const readHookCommand = (command: string, agent: string): HookCommand | undefined => {
  const calls = command.includes("nanocoder-memory") ? [...command.matchAll(callOf(agent))] : [];
  const found = calls.find(({ index }) => isProgramAfter(command.slice(0, index)));
  if (found === undefined) return undefined;
  const before = command.slice(0, found.index);
  const after = command.slice(found.index + found[0].length);
  const userPart = withoutCall(before, after);
  const isInQuotes = /['"]/.test(before.replace(/'[^']*'|"[^"]*"/g, ""));
  return {
    userPart,
    program: /^(?:npx|bunx|pnpm) /.test(found[0]) ? undefined : found[1]?.replace(/^['"]|['"]$/g, ""),
    // A quoted path cannot go inside the person's quotes.
    updated: (call, whole) =>
      userPart === ""
        ? whole
        : isInQuotes && /['"]/.test(call)
          ? command
          : before + (after.trim() === "|| true" && whole !== call ? whole : call + after),
  };
};

/** On Windows a hook may run in any of three shells. All of them take forward slashes within double quotes. */
export const commandLine = (words: ReadonlyArray<string>, isWindows: boolean): string =>
  words
    .map((word) => (isWindows && /[^\w.-]/.test(word) ? `"${word.replaceAll("\\", "/")}"` : shellWord(word)))
    .join(" ");

/** To sh this is `/dev/null`. To PowerShell, which has no such file, it is a variable that is not set. */
const discardErrors = ` 2>\${unset-/dev/null}`;

export const hookCommands = (launcher: Launcher, { name, hook }: KnownAgent, isWindows: boolean): HookCommands => {
  const line = commandLine([...launcher, "hook", name], isWindows);
  // To PowerShell, a quoted word by itself is only a string.
  const plain = isWindows && hook?.windowsShell === "powershell" && line.startsWith('"') ? `& ${line}` : line;
  // A committed hook runs on every platform. Windows PowerShell has no "||", and cmd has no ";".
  return {
    plain,
    guarded:
      plain + (hook?.showsErrors ? discardErrors : "") + (hook?.windowsShell === "cmd" ? " || exit 0" : "; exit 0"),
  };
};

/** On Windows the installed name is a batch file, which only a shell can start. */
export const withoutShell = (launcher: Launcher, isWindows: boolean): Launcher =>
  isWindows && launcher.length === 1 ? ["cmd", "/c", ...launcher] : launcher;

export interface HookCommands {
  readonly plain: string;
  /** Succeeds even on a machine without the binary, where a failing hook could block a prompt or a tool call. */
  readonly guarded: string;
}
