import { parse, stringify } from "smol-toml";
import type { Launcher } from "../../schema/agents.js";
import { type Fields, fieldsOf } from "../../schema/json.js";
import { type Entry, entryName } from "./entries.js";

// No TOML library edits in place, so the text is cut by pattern, and a parser checks the result.

/** A file as our server's table, and everything else in a form that can be compared. */
const read = (text: string): { readonly ours: Fields | undefined; readonly rest: string } | undefined => {
  try {
    const { mcp_servers, ...settings } = parse(text, { integersAsBigInt: "asNeeded" });
    const { [entryName]: ours, ...servers } = fieldsOf(mcp_servers);
    return { ours: ours === undefined ? undefined : fieldsOf(ours), rest: stringify({ settings, servers }) };
  } catch {
    return undefined;
  }
};

/** Our table or one within it: the line break before it, its header, and its lines up to the last that is no comment. */
const ourTable = new RegExp(
  `(?:\\r?\\n)?^[ \\t]*\\[ *mcp_servers\\.["']?${entryName}["']? *(\\.[^\\]]+)?\\].*(?:(?:\\r?\\n[ \\t]*(?:#.*)?$)*\\r?\\n[ \\t]*[^\\s[#].*)*(?:\\r?\\n)?`,
  "gm",
);

/** Codex starts a server with few variables, and these decide where the memories and settings are. */
const passedVariables = ["NANOCODER_DATA_DIR", "NANOCODER_CONFIG_DIR", "XDG_DATA_HOME", "XDG_CONFIG_HOME"];

export const tomlServerEntry = ([command, ...words]: Launcher): Entry => {
  const wanted = { command, args: [...words, "mcp"] };
  const lineOf = (key: string, value: unknown): string => stringify({ [key]: value }).trim();
  const isCurrent = (table: Fields | undefined): boolean =>
    JSON.stringify({ command: table?.command, args: table?.args }) === JSON.stringify(wanted);

  const add = (text: string): string => {
    const { ours } = read(text) ?? {};
    if (isCurrent(ours)) return text;
    if (ours !== undefined) {
      return text.replace(ourTable, (table, within) =>
        within
          ? table
          : table
              .replace(/(?<=^[ \t]*)command *=.*/m, () => lineOf("command", command))
              .replace(/(?<=^[ \t]*)args *= *\[[\s\S]*?["']mcp["'],?\s*\]/m, () => lineOf("args", wanted.args)),
      );
    }
    const settings = Object.entries({ ...wanted, env_vars: passedVariables }).map(([key, value]) => lineOf(key, value));
    return [...(text === "" ? [] : [text]), `[mcp_servers.${entryName}]`, ...settings, ""].join(
      text.includes("\r\n") ? "\r\n" : "\n",
    );
  };

  const remove = (text: string): string =>
    text.replace(ourTable, (table: string, _, at: number) => {
      const joinsTwoLines = at > 0 && text[at - 1] !== "\n" && at + table.length < text.length;
      return joinsTwoLines ? (/^\r?\n/.exec(table)?.[0] ?? "") : "";
    });

  return {
    format: `valid TOML in which [mcp_servers.${entryName}] can be edited as a plain table`,
    isValid: (text) => {
      const [before, added, removed] = [text, add(text), remove(text)].map(read);
      return (
        before !== undefined &&
        added?.rest === before.rest &&
        removed?.rest === before.rest &&
        isCurrent(added.ours) &&
        removed.ours === undefined
      );
    },
    isIn: (text) => read(text)?.ours !== undefined,
    add,
    remove,
  };
};
