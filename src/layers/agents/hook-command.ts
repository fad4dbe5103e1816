import type { Launcher } from "../../schema/agents.js";
import { shellWord } from "../../schema/text/text.js";
import type { KnownAgent } from "./formats/description.js";

// The shell command that runs our hook. The first part of this file writes it. The second finds it again, in a line
// where a person may have chained, piped or wrapped it, so that `setup` changes only our own words.

/** On Windows a hook may run in any of three shells. All of them take forward slashes within double quotes. */
export const commandLine = (words: ReadonlyArray<string>, isWindows: boolean): string =>
  words
    .map((word) => (isWindows && /[^\w.-]/.test(word) ? `"${word.replaceAll("\\", "/")}"` : shellWord(word)))
    .join(" ");

/** On Windows the installed name is a batch file, which only a shell can start. */
export const withoutShell = (launcher: Launcher, isWindows: boolean): Launcher =>
  isWindows && launcher.length === 1 ? ["cmd", "/c", ...launcher] : launcher;

export interface HookCommands {
  /** The call alone, such as `nanocoder-memory hook claude`. */
  readonly plain: string;
  /** The call and a guard, such as `; exit 0`. Without the binary, a failing hook could block a prompt or a tool call. */
  readonly guarded: string;
}

/** To sh this is `/dev/null`. To PowerShell, which has no such file, it is a variable that is not set. */
const discardErrors = ` 2>\${unset-/dev/null}`;

export const hookCommands = (launcher: Launcher, { name, hook }: KnownAgent, isWindows: boolean): HookCommands => {
  const line = commandLine([...launcher, "hook", name], isWindows);
  // To PowerShell, a quoted word by itself is only a string.
  const plain = isWindows && hook?.windowsShell === "powershell" && line.startsWith('"') ? `& ${line}` : line;
  // A committed hook runs on every platform. Windows PowerShell has no "||", and cmd has no ";".
  const succeed = hook?.windowsShell === "cmd" ? " || exit 0" : "; exit 0";
  return { plain, guarded: plain + (hook?.showsErrors ? discardErrors : "") + succeed };
};

const anyOf = (...patterns: ReadonlyArray<string>): string => `(?:${patterns.join("|")})`;

/** A shell word that ends in `ending`: in single quotes, in double quotes, or bare, perhaps after a quoted `"$HOME"`. */
const wordEndingIn = (ending: string): string =>
  anyOf(`'[^']*${ending}'`, `"[^"]*${ending}"`, `(?:"\\$[^"]*")?[^\\s'";&|(){}=]*${ending}`);

const wordStart = `(?<![^\\s'";&|({])`;
/** PowerShell has "&" before a quoted path. */
const node = `(?:& (?="))?${wordEndingIn("node(?:\\.exe)?")}`;
const packageRunner = anyOf("npx", "bunx", "pnpm dlx", "pnpm exec");
const flags = "(?: -\\S+)*";
const binary = wordEndingIn("nanocoder-memory(?:\\.\\w+|@[\\w.]+)?");

/** Matches our call, such as `npx -y nanocoder-memory@1 hook claude`, and captures the binary. */
const callPattern = (agent: string): RegExp =>
  new RegExp(`${wordStart}(?:${anyOf(node, packageRunner)}${flags} +)?(${binary}) +hook +${agent}(?![\\w-])`, "g");

/** The guards that `setup` writes after the call, and the `|| true` of earlier releases. */
const guard = anyOf("\\|\\| true", "\\|\\| exit 0", "(?:2>\\$\\{unset-\\S+)?; exit 0");
const guardThenEnd = new RegExp(`^\\s*(?:${guard}\\s*)?$`);
const guardThenSeparator = new RegExp(`^\\s*(?:${guard}\\s*)?(?:;|&&|\\n)\\s*`);

/** Programs and shell keywords that run the word after them. */
const wrapper =
  /^(?:env|timeout|nice|ionice|nohup|stdbuf|time|exec|command|sudo|npx|node|cmd|(?:ba|z|da)?sh|if|then|else|do|!)$/;
const assignment = /^\w+=/;
const flagOrNumber = /^(?:-|\/c$|\d)/;
/** A wrapper's flag that takes a value, as in `sudo -u name`. */
const flagWithValue = /^-[usknco]$/;
/** The end of `sh -c ` or `cmd /c `, after which a script follows. */
const scriptFlag = /\s[-/]\w*c\s+$/;
const commandSeparator = /[;|({\n`]|(?<!>)&/;

/** Replaces each closed pair of quotes with a plain word, so that any quote that remains is still open. */
const withoutQuoted = (text: string): string => text.replace(/'[^']*'|"[^"]*"/g, "text");

/** Whether the shell runs the word that follows `before`. It does after `timeout 5 `, and does not after `echo `. */
const runsNextWord = (before: string): boolean => {
  const text = withoutQuoted(before);
  const quoteAt = text.search(/['"]/);
  if (quoteAt >= 0) {
    const outside = text.slice(0, quoteAt);
    const inside = text.slice(quoteAt + 1);
    const isSubstitution = outside.endsWith("$(") || inside.includes("$(");
    // What stands in quotes is only text, unless it is a shell's script.
    if (!isSubstitution) return scriptFlag.test(outside) && runsNextWord(outside) && runsNextWord(inside);
  }
  const lastCommand = text.split(commandSeparator).at(-1) ?? "";
  return lastCommand
    .split(/\s+/)
    .filter(Boolean)
    .every((word, at, words) => {
      const previous = words[at - 1];
      const isArgument = previous !== undefined && (flagOrNumber.test(word) || flagWithValue.test(previous));
      return isArgument || assignment.test(word) || wrapper.test(word.replace(/.*\//, ""));
    });
};

/** Joins the text before our call to the text after it, so that the person's part still runs. */
const withoutCall = (before: string, after: string): string => {
  const startsCommand = /(?:^|;|&&|\n)\s*$/.test(before);
  // "theirs; ours" and "ours; theirs" both become "theirs".
  if (startsCommand && guardThenEnd.test(after)) return before.replace(/(?:;|&&)?\s*$/, "").trim();
  if (startsCommand && guardThenSeparator.test(after)) return before + after.replace(guardThenSeparator, "");
  // The person's wrapper or pipe needs some command where ours was.
  const readsPipe = /[^|]\|\s*$/.test(before);
  return before + (readsPipe ? "cat >/dev/null" : "true") + after;
};

/** A command in an agent's settings that calls our hook. */
export interface FoundCommand {
  /** Our binary's name or path. Undefined where a package runner fetches it. */
  readonly program: string | undefined;
  /** The command without our call, or "" when the person added nothing. */
  readonly userPart: string;
  /** The command with our call brought up to date. */
  readonly updated: (commands: HookCommands) => string;
}

/** Undefined for a command that does not call our hook. */
export const readHookCommand = (command: string, agent: string): FoundCommand | undefined => {
  const matches = command.includes("nanocoder-memory") ? [...command.matchAll(callPattern(agent))] : [];
  const match = matches.find(({ index }) => runsNextWord(command.slice(0, index)));
  if (match === undefined) return undefined;
  const [call, program] = match;
  const before = command.slice(0, match.index);
  const after = command.slice(match.index + call.length);
  const userPart = withoutCall(before, after);
  return {
    program: /^(?:npx|bunx|pnpm) /.test(call) ? undefined : program?.replace(/^['"]|['"]$/g, ""),
    userPart,
    updated: ({ plain, guarded }) => {
      if (userPart === "") return guarded;
      // A quoted path cannot go inside the person's quotes.
      if (/['"]/.test(withoutQuoted(before)) && /['"]/.test(plain)) return command;
      const hasOldGuard = after.trim() === "|| true" && guarded !== plain;
      return before + (hasOldGuard ? guarded : plain + after);
    },
  };
};
