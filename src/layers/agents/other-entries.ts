import { parse, parseDocument, patch } from "@decimalturn/toml-patch";
import * as Either from "effect/Either";
import { isRecord } from "effect/Predicate";
import { binaryName, type Launcher } from "../../schema/agents.js";
import { hookTimeoutSeconds } from "../../schema/deadlines.js";
import { type Fields, fieldsOf, itemsOf, parseJson, textOf } from "../../schema/text/json.js";
import type { Entry } from "../../services/AgentSettings.js";

const read = (text: string): Fields | undefined => Either.getOrUndefined(Either.try((): Fields => parse(text)));

const oursIn = (text: string): unknown => fieldsOf(read(text)?.mcp_servers)[binaryName];

const withOurs = (text: string, entry: Fields | undefined): string => {
  const { mcp_servers, ...settings } = read(text) ?? {};
  const { [binaryName]: _, ...others } = fieldsOf(mcp_servers);
  const servers = entry ? { ...fieldsOf(mcp_servers), [binaryName]: entry } : others;
  return patch(text, Object.keys(servers).length > 0 ? { ...read(text), mcp_servers: servers } : settings);
};

/** Cuts our tables out by line, because the TOML library would also remove the comments that follow them. */
const withoutOurTables = (text: string): string => {
  const lines = text.split(/(?<=\n)/);
  for (const block of parseDocument(text).cst.toReversed()) {
    if (!("items" in block) || block.key.item.value.slice(0, 2).join() !== `mcp_servers,${binaryName}`) continue;
    const header = block.key.loc.start.line - 1;
    const from = lines[header - 1]?.trim() === "" ? header - 1 : header;
    lines.splice(from, (block.items.findLast((item) => "key" in item) ?? block.key).loc.end.line - from);
  }
  return lines.join("");
};

export const tomlServerEntry = ([command, ...words]: Launcher, extra: Fields = {}): Entry => ({
  format: 'valid TOML whose "mcp_servers" is a table',
  isValid: (text) => read(text) !== undefined && isRecord(read(text)?.mcp_servers ?? {}),
  isIn: (text) => oursIn(text) !== undefined,
  add: (text) => {
    const start = { command, args: [...words, "mcp"] };
    const added = withOurs(text, { ...start, ...extra, ...fieldsOf(oursIn(text)), ...start });
    return text === "" ? `${added}\n` : added;
  },
  remove: (text) => {
    const rest = withoutOurTables(text);
    const removed = oursIn(rest) === undefined ? rest : withOurs(rest, undefined);
    return removed !== text && removed.trim() === "" ? "" : removed;
  },
});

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
