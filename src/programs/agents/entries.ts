import { isRecord } from "effect/Predicate";
import { eventTool, type Registration } from "../../schema/agents/description.js";
import { binaryName, type Launcher } from "../../schema/agents/setup.js";
import { type Fields, fieldsOf, itemsOf, textOf } from "../../schema/text/json.js";
import { removeAt, repeatsKey, setAt } from "../../schema/text/json-edit.js";
import { parseSettingsFile } from "../../schema/text/settings-file.js";
import type { Handler, HookCommands } from "./handlers.js";
import { readHookCommand } from "./hook-command.js";

/** Our entry in another program's settings file. Edits change no byte outside it. */
export interface Entry {
  /** The required file format, worded to end an error message. */
  readonly format: string;
  readonly isValid: (text: string) => boolean;
  readonly isIn: (text: string) => boolean;
  /** For a hook: the program that its command runs, which must exist on PATH or as a file. */
  readonly commandIn?: (text: string) => string | undefined;
  /** Adds the entry, or brings its command up to date. What the person added to it stays. */
  readonly add: (text: string) => string;
  readonly remove: (text: string) => string;
}

const isAbsentOr = (value: unknown, is: (value: unknown) => boolean): boolean => value === undefined || is(value);

const section = (text: string, key: string): Fields => fieldsOf(parseSettingsFile(text)?.[key]);

const hasSection = (text: string, key: string): boolean => {
  const settings = parseSettingsFile(text);
  return settings !== undefined && isAbsentOr(settings[key], isRecord);
};

const setIfChanged = (text: string, path: Array<string | number>, current: unknown, value: unknown): string =>
  JSON.stringify(current) === JSON.stringify(value) ? text : setAt(text, path, value);

/** The first handler is the prompt's. */
export const hookEntry = (
  agent: string,
  handlers: ReadonlyArray<Handler>,
  commands: HookCommands,
  isFlat = false,
): Entry => {
  const groupsOf = (text: string, event: string): ReadonlyArray<unknown> => itemsOf(section(text, "hooks")[event]);

  /** The JSON paths of our handlers, last first, so that removing one does not shift the next. */
  const find = (text: string, event: string) =>
    groupsOf(text, event)
      .map((group) => (isFlat ? [group] : itemsOf(fieldsOf(group).hooks)).map(fieldsOf))
      .flatMap((inGroup, group) =>
        inGroup.flatMap(({ command, server, tool, timeout, input }, at) => {
          const ours = readHookCommand(textOf(command), agent);
          const isMcpHandler = server === binaryName && tool === eventTool;
          const path = ["hooks", event, group, ...(isFlat ? [] : ["hooks", at])];
          return ours || isMcpHandler ? [{ ours, command, timeout, input, path, isAlone: inGroup.length === 1 }] : [];
        }),
      )
      .reverse();

  const withoutHandler = (original: string, { event }: Handler): string =>
    find(original, event).reduce(
      (text, { ours, path, isAlone }) =>
        ours?.userPart
          ? setAt(text, [...path, "command"], ours.userPart)
          : removeAt(text, isAlone ? path.slice(0, 3) : path),
      original,
    );

  const withHandler = (text: string, handler: Handler): string => {
    const { event, matcher, fields } = handler;
    if (fields === undefined) return withoutHandler(text, handler);
    const [found] = find(text, event);
    if (found === undefined)
      return setAt(
        text,
        ["hooks", event, groupsOf(text, event).length],
        isFlat ? { ...fields, matcher } : { matcher, hooks: [fields] },
      );
    // An MCP handler of an earlier release may pass fewer of the event's fields.
    if (found.ours === undefined)
      return fields.input === undefined
        ? text
        : setIfChanged(text, [...found.path, "input"], found.input, {
            ...fieldsOf(found.input),
            ...fieldsOf(fields.input),
          });
    const whole = textOf(fields.command) || commands.guarded;
    let updated = setIfChanged(
      text,
      [...found.path, "command"],
      found.command,
      found.ours.updated(commands.plain, whole),
    );
    // Release 0.1.0 wrote seconds where some versions of an agent read milliseconds.
    if (found.timeout === 10 && fields.timeout === 10_000)
      updated = setAt(updated, [...found.path, "timeout"], fields.timeout);
    const hasOldMatcher =
      found.isAlone &&
      handler.oldMatcher !== undefined &&
      fieldsOf(groupsOf(text, event)[Number(found.path[2])]).matcher === handler.oldMatcher;
    return hasOldMatcher ? setAt(updated, [...found.path.slice(0, 3), "matcher"], matcher) : updated;
  };

  return {
    format: 'a valid JSON object with one "hooks", which holds one list for each event',
    isValid: (text) =>
      hasSection(text, "hooks") &&
      handlers.every(
        ({ event }) => isAbsentOr(section(text, "hooks")[event], Array.isArray) && !repeatsKey(text, ["hooks", event]),
      ),
    isIn: (text) => find(text, handlers[0]?.event ?? "").length > 0,
    commandIn: (text) => find(text, handlers[0]?.event ?? "")[0]?.ours?.program,
    add: (text) => handlers.reduce(withHandler, text),
    remove: (text) => handlers.reduceRight(withoutHandler, text),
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

/** Adds and removes the companion key. Ours comes right after the section that we create, unlike one that the person wrote. */
export const withCompanion = (entry: Entry, companion: Registration["companion"]): Entry => {
  if (companion === undefined) return entry;
  const [key, value] = companion;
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
