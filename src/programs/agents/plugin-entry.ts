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
    const child = execFile(command, args, { timeout: 5000, windowsHide: true }, (_, stdout) => resolve(stdout));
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
