import { isRecord } from "effect/Predicate";
import { binaryName, type Launcher, type Registration } from "../../schema/agents.js";
import { type Fields, fieldsOf, itemsOf, textOf } from "../../schema/text/json.js";
import type { Entry } from "../../services/AgentSettings.js";
import { parseSettingsFile, removeAt, repeatsKey, setAt } from "../settings/json-edit.js";
import { type HookCommands, readHookCommand } from "./hook-command.js";
import { isOldTimeout, isServerHandler } from "./old-hooks.js";

const isAbsentOr = (value: unknown, is: (value: unknown) => boolean): boolean => value === undefined || is(value);

const section = (text: string, key: string): Fields => fieldsOf(parseSettingsFile(text)?.[key]);

const hasSection = (text: string, key: string): boolean => {
  const settings = parseSettingsFile(text);
  return settings !== undefined && isAbsentOr(settings[key], isRecord);
};

const setIfChanged = (text: string, path: Array<string | number>, current: unknown, value: unknown): string =>
  JSON.stringify(current) === JSON.stringify(value) ? text : setAt(text, path, value);

/** The first handler is the prompt's. Whatever else an earlier `setup` wrote is taken out. */
export const hookEntry = (
  agent: string,
  handlers: ReadonlyArray<Handler>,
  commands: HookCommands,
  isFlat = false,
): Entry => {
  const groupsOf = (text: string, event: string): ReadonlyArray<unknown> => itemsOf(section(text, "hooks")[event]);
  /** Our handlers with their JSON paths, last first, so that removing one does not shift the next. */
  const find = (text: string, event: string) =>
    groupsOf(text, event)
      .map(fieldsOf)
      .flatMap((group, index) =>
        (isFlat ? [group] : itemsOf(group.hooks).map(fieldsOf)).flatMap((written, at, all) => {
          const ours = readHookCommand(textOf(written.command), agent);
          const path = ["hooks", event, index, ...(isFlat ? [] : ["hooks", at])];
          return ours || isServerHandler(written)
            ? [{ ours, written, path, matcher: group.matcher, isAlone: all.length === 1 }]
            : [];
        }),
      )
      .reverse();
  type Found = ReturnType<typeof find>[number];

  const without = (text: string, { ours, path, isAlone }: Found): string =>
    ours?.userPart
      ? setAt(text, [...path, "command"], ours.userPart)
      : removeAt(text, isAlone ? path.slice(0, 3) : path);
  const removeWhere = (original: string, isUnwanted: (found: Found, event: string) => boolean): string =>
    Object.keys(section(original, "hooks")).reduceRight((text, event) => {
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
    const isOld = isOldTimeout(written[timeoutKey]);
    const updates = [
      [[...path, "command"], written.command, found.ours.updated(commands.plain, commands.guarded)],
      [[...path, timeoutKey], written[timeoutKey], isOld ? fields[timeoutKey] : written[timeoutKey]],
      // The matcher is the person's to change, unless an earlier release wrote the whole group.
      [[...path.slice(0, 3), "matcher"], found.matcher, isOld && isAlone ? (matcher ?? found.matcher) : found.matcher],
    ] as const;
    return updates.reduce((rest, [at, current, value]) => setIfChanged(rest, [...at], current, value), text);
  };
  const isWanted = (event: string): boolean => handlers.some((handler) => handler.event === event && handler.fields);

  return {
    format: 'a valid JSON object with one "hooks", which holds one list for each event',
    isValid: (text) =>
      hasSection(text, "hooks") &&
      handlers.every(
        ({ event }) => isAbsentOr(section(text, "hooks")[event], Array.isArray) && !repeatsKey(text, ["hooks", event]),
      ),
    isIn: (text) => find(text, handlers[0]?.event ?? "").length > 0,
    commandIn: (text) => find(text, handlers[0]?.event ?? "")[0]?.ours?.program,
    add: (text) =>
      removeWhere(handlers.reduce(withHandler, text), ({ ours }, event) => ours === undefined || !isWanted(event)),
    remove: (text) => removeWhere(text, () => true),
  };
};

/** The `extra` keys tie the entry to one agent. When it is `shared` with another agent, removal takes out only those keys. */
export const jsonServerEntry = (
  launcher: Launcher,
  { extra = {}, section: keys = ["mcpServers"], start = ([command, ...args]) => ({ command, args }) }: Registration,
  shared: boolean,
): Entry => {
  const path = [...keys, binaryName];
  const wanted = start([...launcher, "mcp"]);
  const valueAt = (text: string, depth: number): unknown =>
    path.slice(0, depth).reduce<unknown>((value, key) => fieldsOf(value)[key], parseSettingsFile(text));
  const current = (text: string): unknown => valueAt(text, path.length);
  return {
    format: `a valid JSON object with one "${keys.at(-1)}", which is an object`,
    isValid: (text) =>
      valueAt(text, 0) !== undefined &&
      !repeatsKey(text, path) &&
      keys.every((_, at) => isAbsentOr(valueAt(text, at + 1), isRecord)),
    isIn: (text) => ["command", ...Object.keys(extra)].every((key) => key in fieldsOf(current(text))),
    add: (original) => {
      const entry = current(original);
      return isRecord(entry)
        ? Object.entries({ ...extra, ...entry, ...wanted }).reduce(
            (text, [key, value]) => setIfChanged(text, [...path, key], entry[key], value),
            original,
          )
        : setAt(original, path, { ...wanted, ...extra });
    },
    remove: (text) =>
      shared ? Object.keys(extra).reduce((rest, key) => removeAt(rest, [...path, key]), text) : removeAt(text, path),
  };
};

/** Adds and removes the required key. Ours comes right after the section that we create, unlike one that the person wrote. */
export const withRequiredKey = (entry: Entry, requiredKey: Registration["requiredKey"]): Entry => {
  if (requiredKey === undefined) return entry;
  const [key, value] = requiredKey;
  const keysOf = (text: string): ReadonlyArray<string> => Object.keys(parseSettingsFile(text) ?? {});
  return {
    ...entry,
    add: (text) => {
      const added = entry.add(text);
      return keysOf(added).length > keysOf(text).length && !keysOf(text).includes(key)
        ? setAt(added, [key], value)
        : added;
    },
    remove: (text) => {
      const before = keysOf(text)[keysOf(text).indexOf(key) - 1];
      const isOurs = before !== undefined && !keysOf(entry.remove(text)).includes(before);
      return entry.remove(isOurs ? removeAt(text, [key]) : text);
    },
  };
};

/** One of our handlers in an agent's settings. */
export interface Handler {
  readonly event: string;
  readonly matcher?: string;
  /** Undefined when the handler is to be removed. */
  readonly fields: Fields | undefined;
}
