import type { Agent, Launcher, SetupScope } from "../../schema/agents.js";
import { shellWord } from "../text.js";

/** On Windows a hook may run in any of three shells. All of them take forward slashes within double quotes. */
export const commandLine = (words: ReadonlyArray<string>, isWindows: boolean): string =>
  words
    .map((word) => (isWindows && /[^\w.-]/.test(word) ? `"${word.replaceAll("\\", "/")}"` : shellWord(word)))
    .join(" ");

/** Gemini CLI blocks every prompt on "command not found", as for a teammate who has the settings but not the binary. */
export const hookCommand = (launcher: Launcher, agent: Agent, isWindows: boolean): string =>
  commandLine([...launcher, "hook", agent], isWindows) + (agent === "gemini" && !isWindows ? " || true" : "");

const saving = "Save a fact from the chat with :remember TEXT, and manage them with :memory.";

const editorSnippet = ([command, ...words]: Launcher): string =>
  [
    '  "agent_servers": {',
    '    "Nanocoder with memory": {',
    '      "type": "custom",',
    `      "command": ${JSON.stringify(command)},`,
    `      "args": ${JSON.stringify([...words, "acp", "--", "nanocoder", "--acp"]).replaceAll('","', '", "')}`,
    "    }",
    "  }",
  ].join("\n");

const agentSteps = (agent: Agent, inProject: boolean, launcher: Launcher): ReadonlyArray<string> => {
  switch (agent) {
    case "claude":
      return [
        `Restart Claude Code${inProject ? ", trust this folder, and approve the MCP server when it asks" : ""}.`,
        saving,
      ];
    case "codex":
      return [
        `Start codex${inProject ? ", trust this project," : ""} and approve the hooks when it asks. Until you do, it skips them in silence.`,
        saving,
      ];
    case "gemini":
      return [`Restart Gemini CLI${inProject ? " in this folder, and trust it if asked" : ""}.`, saving];
    case "nanocoder":
      return [
        "Restart Nanocoder. If it has /remember built in, it recalls from the same files by itself and needs nothing more.",
        "Otherwise, to recall on every prompt in an editor, start it through the bridge. In Zed's settings.json:",
        editorSnippet(launcher),
      ];
  }
};

const launcherSteps = ([, path]: Launcher, inProject: boolean): ReadonlyArray<string> => {
  const install = "Install nanocoder-memory globally and run setup again";
  if (path?.includes("_npx")) return [`The command points into npx's cache, which does not last. ${install}.`];
  return path && inProject ? [`The command holds a path of this computer. ${install} before you commit it.`] : [];
};

/** What `setup` cannot do for the person. */
export const stepsAfter = (agent: Agent, scope: SetupScope, launcher: Launcher): ReadonlyArray<string> => [
  ...launcherSteps(launcher, scope === "project"),
  ...agentSteps(agent, scope === "project", launcher),
];
