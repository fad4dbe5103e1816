import type { Launcher, SetupScope } from "../../schema/agents.js";
import { shellWord } from "../text/text.js";
import type { Agent } from "./description.js";
import type { HookCommands } from "./handlers.js";

/** On Windows a hook may run in any of three shells. All of them take forward slashes within double quotes. */
export const commandLine = (words: ReadonlyArray<string>, isWindows: boolean): string =>
  words
    .map((word) => (isWindows && /[^\w.-]/.test(word) ? `"${word.replaceAll("\\", "/")}"` : shellWord(word)))
    .join(" ");

export const hookCommands = (launcher: Launcher, { name }: Agent, isWindows: boolean): HookCommands => {
  const plain = commandLine([...launcher, "hook", name], isWindows);
  // Windows PowerShell has no "||".
  return { plain, guarded: plain + (isWindows ? "; exit 0" : " || true") };
};

const saving = "Save a fact from the chat with :remember TEXT, and manage them with :memory.";

const launcherSteps = ([, path]: Launcher, inProject: boolean): ReadonlyArray<string> => {
  const install = "Install nanocoder-memory globally and run setup again";
  if (path?.includes("_npx")) return [`The command points into npx's cache, which does not last. ${install}.`];
  return path && inProject ? [`The command holds a path of this computer. ${install} before you commit it.`] : [];
};

/** What `setup` cannot do for the person. */
export const stepsAfter = (agent: Agent, scope: SetupScope, launcher: Launcher): ReadonlyArray<string> => [
  ...launcherSteps(launcher, scope === "project"),
  ...agent.steps(scope === "project", launcher),
  ...(agent.hook ? [saving] : []),
];
