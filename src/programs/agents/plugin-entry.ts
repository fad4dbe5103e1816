import { hookTimeoutSeconds } from "../../schema/agents/deadlines.js";
import { binaryName } from "../../schema/agents/setup.js";
import { itemsOf, parseJson, textOf } from "../../schema/text/json.js";
import type { Entry } from "./entries.js";

// opencode and pi have no hooks, so a small plugin passes their events to `hook`, in Claude Code's fields.

const headerComment = `// Written by ${binaryName} setup, which rewrites this file. Take it out with: setup --remove`;

/** The start of every plugin. It imports only from Node, since a failed import stops pi. `ask` resolves to {} on any failure. */
const pluginPrelude = (words: ReadonlyArray<string>, promptsOnly: boolean): string => `${headerComment}
import { execFile } from "node:child_process";

const [command, ...args] = ${JSON.stringify(words)};
const promptsOnly = ${promptsOnly};
const ask = (event) =>
  new Promise((resolve) => {
    if (promptsOnly && event.tool_name) return resolve("{}");
    // On Windows the installed name is a batch file, which only a shell can start. It must not be sought in the project.
    const shell = process.platform === "win32" && args.length === 2;
    const env = { ...process.env, NoDefaultCurrentDirectoryInExePath: "1" };
    const options = { timeout: ${hookTimeoutSeconds * 1000 - 500}, windowsHide: true, shell, env };
    const child = execFile(command, args, options, (_, stdout) => resolve(stdout));
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify(event));
  })
    .then((stdout) => JSON.parse(stdout) ?? {})
    .catch(() => ({}));
`;

export const pluginEntry = (words: ReadonlyArray<string>, code: string, promptsOnly: boolean): Entry => {
  const isIn = (text: string): boolean => text.startsWith(headerComment);
  return {
    format: "a file that setup wrote",
    isValid: (text) => text === "" || isIn(text),
    isIn,
    commandIn: (text) =>
      textOf(
        itemsOf(parseJson(/\.\.\.args\] = (.*);/.exec(text)?.[1] ?? "")).findLast((word) =>
          textOf(word).includes(binaryName),
        ),
      ),
    add: () => pluginPrelude(words, promptsOnly) + code,
    remove: () => "",
  };
};
