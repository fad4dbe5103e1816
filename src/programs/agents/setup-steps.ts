import type { Agent } from "../../schema/agents/description.js";
import { binaryName, type Launcher, type Place, type SetupScope } from "../../schema/agents/setup.js";
import { shellWord } from "../../schema/text/text.js";
import type { HookCommands } from "./handlers.js";

/** On Windows a hook may run in any of three shells. All of them take forward slashes within double quotes. */
export const commandLine = (words: ReadonlyArray<string>, isWindows: boolean): string =>
  words
    .map((word) => (isWindows && /[^\w.-]/.test(word) ? `"${word.replaceAll("\\", "/")}"` : shellWord(word)))
    .join(" ");

/** To sh this is `/dev/null`. To PowerShell, which has no such file, it is a variable that is not set. */
const discardErrors = ` 2>\${unset-/dev/null}`;

export const hookCommands = (launcher: Launcher, { name, hook }: Agent, isWindows: boolean): HookCommands => {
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

export const savingHint =
  "Save a fact from the chat with :remember TEXT, ask the agent for some with :memory suggest, and manage them with :memory.";

const launcherSteps = ([, path]: Launcher, inProject: boolean): ReadonlyArray<string> => {
  const install = "Install nanocoder-memory globally and run setup again";
  if (path?.includes("_npx")) return [`The command points into npx's cache, which does not last. ${install}.`];
  return path && inProject ? [`The command holds a path of this computer. ${install} before you commit it.`] : [];
};

/** The setup command for a scope that the agent also reads when started in a subfolder. */
export const widerSetupCommand = (agent: Agent, place: Place): string =>
  `${binaryName} setup ${agent.name} ${agent.registrations(place, "local").length > 0 ? "--local" : "--user"}`;

/** The steps that the person must do by hand after `setup`. */
export const manualSteps = (
  agent: Agent,
  scope: SetupScope,
  launcher: Launcher,
  place: Place,
): ReadonlyArray<string> => {
  const [first] = agent.registrations(place, scope);
  return [
    ...launcherSteps(launcher, scope === "project"),
    ...agent.steps(scope !== "user", launcher),
    ...(first?.isRootOnly
      ? [
          `${agent.title} ignores these settings when it starts in a subfolder. For that, use: ${widerSetupCommand(agent, place)}`,
        ]
      : []),
    ...(scope === "local" ? [`Have git ignore ${first?.file}, if it does not yet.`] : []),
  ];
};
