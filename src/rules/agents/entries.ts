import { isRecord } from "effect/Predicate";
import type { Launcher } from "../../schema/agents.js";
import { binaryName } from "../../schema/agents.js";
import { type Fields, fieldsOf, itemsOf, textOf } from "../../schema/json.js";
import { removeAt, setAt } from "../text/json-edit.js";
import { parseSettingsFile } from "../text/settings-file.js";
import { eventTool } from "./description.js";
import type { Handler } from "./handlers.js";
import { readHookCommand } from "./hook-command.js";

/** Our entry in another program's settings file. Edits change no byte outside it. */
export interface Entry {
  /** What the file has to be, as the end of a sentence. */
  readonly format: string;
  readonly isValid: (text: string) => boolean;
  readonly isIn: (text: string) => boolean;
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

const setIfOther = (text: string, path: Array<string | number>, current: unknown, value: unknown): string =>
  JSON.stringify(current) === JSON.stringify(value) ? text : setAt(text, path, value);

/** The first handler is the prompt's. `call` is our command without any guard. */
export const hookEntry = (agent: string, handlers: ReadonlyArray<Handler>, call: string): Entry => {
  const groupsOf = (text: string, event: string): ReadonlyArray<unknown> => itemsOf(section(text, "hooks")[event]);

  /** Where our handlers stand, last first, so that removing one does not move the next. */
  const find = (text: string, event: string) =>
    groupsOf(text, event)
      .map((group) => itemsOf(fieldsOf(group).hooks).map(fieldsOf))
      .flatMap((inGroup, group) =>
        inGroup.flatMap(({ command, server, tool }, at) => {
          const ours = readHookCommand(textOf(command), agent);
          const isServed = server === binaryName && tool === eventTool;
          const path = ["hooks", event, group, "hooks", at];
          return ours || isServed ? [{ ours, command, path, isAlone: inGroup.length === 1 }] : [];
        }),
      )
      .reverse();

  const without = (original: string, { event }: Handler): string =>
    find(original, event).reduce(
      (text, { ours, path, isAlone }) =>
        ours?.theirs
          ? setAt(text, [...path, "command"], ours.theirs)
          : removeAt(text, isAlone ? path.slice(0, 3) : path),
      original,
    );

  const withHandler = (text: string, handler: Handler): string => {
    const { event, matcher, fields } = handler;
    if (fields === undefined) return without(text, handler);
    const [found] = find(text, event);
    if (found === undefined)
      return setAt(text, ["hooks", event, groupsOf(text, event).length], { matcher, hooks: [fields] });
    const whole = textOf(fields.command) || `${call} || true`;
    return found.ours
      ? setIfOther(text, [...found.path, "command"], found.command, found.ours.updated(call, whole))
      : text;
  };

  return {
    format: 'a valid JSON object whose "hooks" holds a list for each event',
    isValid: (text) =>
      hasSection(text, "hooks") &&
      handlers.every(({ event }) => isAbsentOr(section(text, "hooks")[event], Array.isArray)),
    isIn: (text) => find(text, handlers[0]?.event ?? "").length > 0,
    add: (text) => handlers.reduce(withHandler, text),
    remove: (text) => handlers.reduceRight(without, text),
  };
};

/** `extra` marks the entry as one agent's. When it is `shared` with another, removing takes out only that mark. */
export const jsonServerEntry = ([command, ...words]: Launcher, extra: Fields, shared = false): Entry => {
  const path = ["mcpServers", binaryName];
  const wanted = { command, args: [...words, "mcp"] };
  const current = (text: string): unknown => section(text, "mcpServers")[binaryName];
  return {
    format: 'a valid JSON object whose "mcpServers" is an object',
    isValid: (text) => hasSection(text, "mcpServers"),
    isIn: (text) => ["command", ...Object.keys(extra)].every((key) => key in fieldsOf(current(text))),
    add: (original) => {
      const entry = current(original);
      return isRecord(entry)
        ? Object.entries({ ...extra, ...entry, ...wanted }).reduce(
            (text, [key, value]) => setIfOther(text, [...path, key], entry[key], value),
            original,
          )
        : setAt(original, path, { ...wanted, ...extra });
    },
    remove: (text) =>
      shared ? Object.keys(extra).reduce((rest, key) => removeAt(rest, [...path, key]), text) : removeAt(text, path),
  };
};
