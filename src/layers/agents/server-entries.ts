import { parse, parseDocument, patch } from "@decimalturn/toml-patch";
import * as Either from "effect/Either";
import { isRecord } from "effect/Predicate";
import { binaryName, type Launcher, type Registration } from "../../schema/agents.js";
import { type Fields, fieldsOf } from "../../schema/text/json.js";
import type { Entry } from "../../services/AgentSettings.js";
import { canHoldObject, removeAt, repeatsKey, setAt, setIfChanged, valueAt } from "../settings/json-edit.js";

// Our MCP server's entry in an agent's settings, which are JSON or, for Codex, TOML.

/** The `extra` keys tie the entry to one agent. When it is `shared` with another agent, removal takes out only those keys. */
export const jsonServerEntry = (
  launcher: Launcher,
  { extra = {}, section: keys = ["mcpServers"], start = ([command, ...args]) => ({ command, args }) }: Registration,
  shared: boolean,
): Entry => {
  const path = [...keys, binaryName];
  const wanted = start([...launcher, "mcp"]);
  return {
    format: `a valid JSON object with one "${keys.at(-1)}", which is an object`,
    isValid: (text) => canHoldObject(text, keys) && !repeatsKey(text, path),
    isIn: (text) => ["command", ...Object.keys(extra)].every((key) => key in fieldsOf(valueAt(text, path))),
    add: (text) => {
      const entry = valueAt(text, path);
      if (!isRecord(entry)) return setAt(text, path, { ...wanted, ...extra });
      const fields = Object.entries({ ...extra, ...entry, ...wanted });
      return fields.reduce((rest, [key, value]) => setIfChanged(rest, [...path, key], value), text);
    },
    remove: (text) =>
      shared ? Object.keys(extra).reduce((rest, key) => removeAt(rest, [...path, key]), text) : removeAt(text, path),
  };
};

const parseToml = (text: string): Fields | undefined => Either.getOrUndefined(Either.try((): Fields => parse(text)));

const oursIn = (text: string): unknown => fieldsOf(parseToml(text)?.mcp_servers)[binaryName];

const withOurs = (text: string, entry: Fields | undefined): string => {
  const { mcp_servers, ...settings } = parseToml(text) ?? {};
  const { [binaryName]: _, ...others } = fieldsOf(mcp_servers);
  const servers = entry ? { ...fieldsOf(mcp_servers), [binaryName]: entry } : others;
  return patch(text, Object.keys(servers).length > 0 ? { ...parseToml(text), mcp_servers: servers } : settings);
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
  isValid: (text) => parseToml(text) !== undefined && isRecord(parseToml(text)?.mcp_servers ?? {}),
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
