import { parse, parseDocument, patch } from "@decimalturn/toml-patch";
import * as Either from "effect/Either";
import { isRecord } from "effect/Predicate";
import { binaryName, type Launcher } from "../../schema/agents/setup.js";
import { type Fields, fieldsOf } from "../../schema/text/json.js";
import type { Entry } from "./entries.js";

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
