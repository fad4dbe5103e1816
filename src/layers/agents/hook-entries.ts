import { binaryName } from "../../schema/agents.js";
import { hookTimeoutSeconds } from "../../schema/deadlines.js";
import type { ToolKind } from "../../schema/recall/tool-calls.js";
import { type Fields, fieldsOf, itemsOf, parseJson, textOf } from "../../schema/text/json.js";
import type { Entry } from "../../services/AgentSettings.js";
import {
  canHoldObject,
  parseSettingsFile,
  removeAt,
  repeatsKey,
  setAt,
  setIfChanged,
  valueAt,
} from "../settings/json-edit.js";
import type { HookContract } from "./formats/description.js";
import { startEvent } from "./formats/hook-events.js";
import { type HookCommands, readHookCommand } from "./hook-command.js";

/** One of our handlers in an agent's settings. */
export interface Handler {
  readonly event: string;
  readonly matcher?: string;
  /** Undefined when the handler is to be removed. */
  readonly fields: Fields | undefined;
}
/** Our handlers for an agent, the prompt's first. They are all command hooks, on events that old versions know too. */
export const handlersOf = (
  contract: HookContract,
  command: string,
  extra: Fields,
  promptsOnly: boolean,
): ReadonlyArray<Handler> => {
  const { promptEvent, resetEvents = [startEvent], tools } = contract;
  const fields = { type: "command", command, ...extra };
  const prompts = [promptEvent, ...resetEvents].map((event) => ({ event, fields }));
  if (tools === undefined) return prompts;
  const onTools = (event: string, isWanted: (kind: ToolKind) => boolean): Handler => ({
    event,
    matcher: [...Object.entries(tools.kinds), ...(tools.mcpTools ? [[tools.mcpTools, "mcp"] as const] : [])]
      .flatMap(([name, kind]) => (isWanted(kind) ? [name] : []))
      .join("|"),
    fields: promptsOnly ? undefined : fields,
  });
  return [
    ...prompts,
    ...tools.after.map((event) => onTools(event, (kind) => kind !== "task" || tools.hasUnmarkedSubagents === true)),
    onTools(tools.before, (kind) => kind === "shell" || kind === "task"),
  ];
};

/** The timeouts that releases up to 0.2.0 wrote, in seconds or milliseconds. */
const isOldTimeout = (value: unknown): boolean => value === 10 || value === 10_000;

/** Releases up to 0.2.0 sent tool events to the server, through a kind of hook that older agents refuse. */
const isServerHandler = ({ server, type }: Fields): boolean => server === binaryName && type !== "command";

/** Whether a settings file or a plugin holds hooks that an earlier release wrote. */
export const isOldSetup = (text: string): boolean => {
  if (!text.includes(binaryName)) return false;
  const groups = Object.values(fieldsOf(parseSettingsFile(text)?.hooks))
    .flatMap(itemsOf)
    .map(fieldsOf);
  const isOld = (handler: Fields): boolean =>
    isServerHandler(handler) ||
    (/nanocoder-memory\S* +hook /.test(textOf(handler.command)) && isOldTimeout(handler.timeout ?? handler.timeoutSec));
  return (
    text.includes("{ timeout: 5000,") ||
    groups.flatMap((group) => [group, ...itemsOf(group.hooks).map(fieldsOf)]).some(isOld)
  );
};

/** The first handler is the prompt's. Whatever else an earlier `setup` wrote is taken out. */
export const hookEntry = (
  agent: string,
  handlers: ReadonlyArray<Handler>,
  commands: HookCommands,
  isFlat = false,
): Entry => {
  const groupsOf = (text: string, event: string): ReadonlyArray<unknown> => itemsOf(valueAt(text, ["hooks", event]));
  /** Our handlers with their JSON paths, last first, so that removing one does not shift the next. */
  const find = (text: string, event: string) =>
    groupsOf(text, event)
      .map(fieldsOf)
      .flatMap((group, index) =>
        (isFlat ? [group] : itemsOf(group.hooks).map(fieldsOf)).flatMap((written, at, all) => {
          const ours = readHookCommand(textOf(written.command), agent);
          const path = ["hooks", event, index, ...(isFlat ? [] : ["hooks", at])];
          return ours || isServerHandler(written) ? [{ ours, written, path, isAlone: all.length === 1 }] : [];
        }),
      )
      .reverse();
  type Found = ReturnType<typeof find>[number];

  const without = (text: string, { ours, path, isAlone }: Found): string =>
    ours?.userPart
      ? setAt(text, [...path, "command"], ours.userPart)
      : removeAt(text, isAlone ? path.slice(0, 3) : path);
  const removeWhere = (original: string, isUnwanted: (found: Found, event: string) => boolean): string =>
    Object.keys(fieldsOf(valueAt(original, ["hooks"]))).reduceRight((text, event) => {
      const rest = find(text, event)
        .filter((found) => isUnwanted(found, event))
        .reduce(without, text);
      // An old agent skips the whole file for an event that it does not know, even one with no hook.
      const isRetired = rest !== text && handlers.every((handler) => handler.event !== event);
      return isRetired && groupsOf(rest, event).length === 0 ? removeAt(rest, ["hooks", event]) : rest;
    }, original);

  const withHandler = (text: string, { event, matcher, fields }: Handler): string => {
    if (fields === undefined) return text;
    const found = find(text, event).find(({ ours }) => ours);
    if (found?.ours === undefined)
      return setAt(
        text,
        ["hooks", event, groupsOf(text, event).length],
        isFlat ? { ...fields, matcher } : { matcher, hooks: [fields] },
      );
    const { path, written, isAlone } = found;
    const timeoutKey = "timeoutSec" in fields ? "timeoutSec" : "timeout";
    const updated = setIfChanged(text, [...path, "command"], found.ours.updated(commands));
    // The timeout and the matcher are the person's to change, unless an earlier release wrote them.
    if (!isOldTimeout(written[timeoutKey])) return updated;
    const retimed = setIfChanged(updated, [...path, timeoutKey], fields[timeoutKey]);
    return isAlone && matcher !== undefined
      ? setIfChanged(retimed, [...path.slice(0, 3), "matcher"], matcher)
      : retimed;
  };
  const isWanted = (event: string): boolean => handlers.some((handler) => handler.event === event && handler.fields);

  return {
    format: 'a valid JSON object with one "hooks", which holds one list for each event',
    isValid: (text) =>
      canHoldObject(text, ["hooks"]) &&
      handlers.every(({ event }) => {
        const groups = valueAt(text, ["hooks", event]);
        return (groups === undefined || Array.isArray(groups)) && !repeatsKey(text, ["hooks", event]);
      }),
    isIn: (text) => find(text, handlers[0]?.event ?? "").length > 0,
    commandIn: (text) => find(text, handlers[0]?.event ?? "")[0]?.ours?.program,
    add: (text) =>
      removeWhere(handlers.reduce(withHandler, text), ({ ours }, event) => ours === undefined || !isWanted(event)),
    remove: (text) => removeWhere(text, () => true),
  };
};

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
