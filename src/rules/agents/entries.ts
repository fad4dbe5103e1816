import { isRecord } from "effect/Predicate";
import type { Launcher } from "../../schema/agents.js";
import { binaryName } from "../../schema/agents.js";
import { type Fields, fieldsOf, itemsOf, textOf } from "../../schema/json.js";
import { removeAt, setAt } from "../text/json-edit.js";
import { parseSettingsFile } from "../text/settings-file.js";
import type { HookContract } from "./description.js";
import { readHookCommand } from "./hook-command.js";
import { startEvent } from "./hooks.js";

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

export const hookEntry = (agent: string, { promptEvent }: HookContract, command: string, extra: Fields = {}): Entry => {
  const events = [promptEvent, startEvent];
  const handler = { type: "command", command, ...extra };
  const call = command.replace(/ \|\| true$/, "");

  const groupsOf = (text: string, event: string): ReadonlyArray<unknown> => itemsOf(section(text, "hooks")[event]);

  /** Where our handlers stand, last first, so that removing one does not move the next. */
  const find = (text: string, event: string) =>
    groupsOf(text, event)
      .map((group) => itemsOf(fieldsOf(group).hooks))
      .flatMap((handlers, group) =>
        handlers.flatMap((one, at) => {
          const written = textOf(fieldsOf(one).command);
          const ours = readHookCommand(written, agent);
          const path = ["hooks", event, group, "hooks", at];
          return ours ? [{ ...ours, written, path, isAlone: handlers.length === 1 }] : [];
        }),
      )
      .reverse();

  return {
    format: 'a valid JSON object whose "hooks" holds a list for each event',
    isValid: (text) =>
      hasSection(text, "hooks") && events.every((event) => isAbsentOr(section(text, "hooks")[event], Array.isArray)),
    isIn: (text) => find(text, promptEvent).length > 0,
    add: (original) =>
      events.reduce((text, event) => {
        const [found] = find(text, event);
        return found
          ? setIfOther(text, [...found.path, "command"], found.written, found.updated(call, command))
          : setAt(text, ["hooks", event, groupsOf(text, event).length], { hooks: [handler] });
      }, original),
    remove: (original) =>
      events.reduceRight(
        (text, event) =>
          find(text, event).reduce(
            (rest, { path, isAlone, theirs }) =>
              theirs === ""
                ? removeAt(rest, isAlone ? path.slice(0, 3) : path)
                : setAt(rest, [...path, "command"], theirs),
            text,
          ),
        original,
      ),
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
