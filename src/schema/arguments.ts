import { isNullable, isRecord, isString, isUint8Array } from "effect/Predicate";
import { fieldsOf } from "./text/json.js";

// `openMemory` may be called from plain JavaScript, so its arguments are checked at run time.

const isStringList = (value: unknown): boolean => Array.isArray(value) && value.every(isString);

const textOptions = ["text", "category", "search", "name", "prompt", "edit", "command", "cwd", "sourceSessionId"];
const listOptions = ["paths", "when", "before", "files", "searched", "given"];

const isOptions = (value: unknown): boolean =>
  isRecord(value) &&
  textOptions.every((name) => isNullable(value[name]) || isString(value[name])) &&
  listOptions.every((name) => isNullable(value[name]) || isStringList(value[name]));

const isIds = (value: unknown): boolean => isString(value) || isStringList(value);

const argumentTypes = {
  text: ["a string", isString],
  optionalText: ["a string", (value) => isNullable(value) || isString(value)],
  ids: ["an id or an array of ids", isIds],
  optionalIds: ["an id or an array of ids", (value) => value === undefined || isIds(value)],
  idsOrAll: ["an id, an array of ids, or { all: true }", (value) => isIds(value) || fieldsOf(value).all === true],
  optionalSwitch: ["true or false", (value) => value === undefined || typeof value === "boolean"],
  object: ["an object whose fields have the documented types", isOptions],
  options: ["an object whose fields have the documented types", (value) => value === undefined || isOptions(value)],
  messages: ["an array of messages", (value) => isNullable(value) || Array.isArray(value)],
  data: ["a string or bytes", (value) => isString(value) || isUint8Array(value)],
} satisfies Record<string, readonly [string, (value: unknown) => boolean]>;

export type ArgumentType = keyof typeof argumentTypes;

/** The message for the first argument of the wrong type, if there is one. */
export const wrongArgument = (
  args: ReadonlyArray<unknown>,
  expected: ReadonlyArray<ArgumentType>,
): string | undefined => {
  const at = expected.findIndex((type, at) => !argumentTypes[type][1](args[at]));
  const type = expected[at];
  return (
    type &&
    `Argument ${at + 1} is of the wrong type: it takes ${argumentTypes[type][0]}. See docs/reference/library.md.`
  );
};
