import * as Schema from "@effect/schema/Schema";

// The library may be called from plain JavaScript, so its arguments are checked at run time.

const { String: Text, Array: ListOf, Struct, Union, NullishOr, UndefinedOr } = Schema;

const Ids = Union(ListOf(Text), Text);

const textOptions = Schema.Literal(
  "text",
  "category",
  "search",
  "name",
  "prompt",
  "edit",
  "command",
  "cwd",
  "sourceSessionId",
);
const listOptions = Schema.Literal("paths", "when", "before", "files", "searched", "given");
const Options = Schema.partial(
  Schema.extend(
    Schema.Record({ key: textOptions, value: NullishOr(Text) }),
    Schema.Record({ key: listOptions, value: NullishOr(ListOf(Text)) }),
  ),
).pipe(Schema.filter((value) => !Array.isArray(value)));

const argumentTypes = {
  text: ["a string", Text],
  optionalText: ["a string", NullishOr(Text)],
  ids: ["an id or an array of ids", Ids],
  optionalIds: ["an id or an array of ids", UndefinedOr(Ids)],
  idsOrAll: ["an id, an array of ids, or { all: true }", Union(Ids, Struct({ all: Schema.Literal(true) }))],
  optionalSwitch: ["true or false", UndefinedOr(Schema.Boolean)],
  object: ["an object whose fields have the documented types", Options],
  options: ["an object whose fields have the documented types", UndefinedOr(Options)],
  messages: ["an array of messages", NullishOr(ListOf(Schema.Unknown))],
  data: ["a string or bytes", Union(Text, Schema.Uint8ArrayFromSelf)],
} as const;

export type ArgumentType =
  | "text"
  | "optionalText"
  | "ids"
  | "optionalIds"
  | "idsOrAll"
  | "optionalSwitch"
  | "object"
  | "options"
  | "messages"
  | "data";

/** The message for the first argument of the wrong type, if there is one. */
export const wrongArgument = (
  args: ReadonlyArray<unknown>,
  expected: ReadonlyArray<ArgumentType>,
): string | undefined => {
  const types = expected.map((type): readonly [string, Schema.Schema.AnyNoContext] => argumentTypes[type]);
  const at = types.findIndex(([, schema], at) => !Schema.is(schema)(args[at]));
  return (
    types[at] && `Argument ${at + 1} is of the wrong type: it takes ${types[at][0]}. See docs/reference/library.md.`
  );
};
