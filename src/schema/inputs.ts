import * as JSONSchema from "@effect/schema/JSONSchema";
import * as Schema from "@effect/schema/Schema";
import { categories } from "./memory.js";
import { type Fields, fieldsOf } from "./text/json.js";

// What callers without types may pass: a model to an MCP tool, and plain JavaScript to the library.

const { String: Text, Array: ListOf, Struct, Union, NullishOr, UndefinedOr, optional } = Schema;

/** A tool's input. No type of @effect/schema shows here. */
export interface ToolInput<A> {
  readonly jsonSchema: Fields;
  readonly is: (value: unknown) => value is A;
}

/** Models add keys of their own, which are ignored. */
const toolInput = <A>(schema: Schema.Schema<A>): ToolInput<A> => {
  const { $schema, ...jsonSchema } = fieldsOf(
    JSON.parse(
      JSON.stringify(JSONSchema.make(schema), (key, value) =>
        key === "additionalProperties" || key === "title" ? undefined : value,
      ),
    ),
  );
  return { jsonSchema, is: Schema.is(schema) };
};

const described = <A>(schema: Schema.Schema<A>, description: string): Schema.Schema<A> =>
  schema.annotations({ description });

/** Accepts a string too, since models pass one as often as a list. */
const Words = Union(ListOf(Text), Text);

const Cues = {
  paths: optional(described(Words, "Globs, from the repository's root, of the files at which it is needed.")),
  when: optional(described(Words, "Words that a task needing it would use, and that the text lacks.")),
  before: optional(described(Words, "The opening words of commands that it governs, such as: git commit")),
};

export const toolInputs = {
  recall: toolInput(Struct({ query: described(Text, "A few keywords, such as: auth middleware") })),
  list: toolInput(
    Struct({
      page: optional(described(Schema.Int.pipe(Schema.greaterThanOrEqualTo(1)), "The default is 1.")),
      without_cues: optional(described(Schema.Boolean, "Only memories that have no cues.")),
    }),
  ),
  suggest: toolInput(
    Struct({
      content: described(Text, "One sentence that makes sense by itself, under 200 characters."),
      category: optional(described(Text, `One of: ${categories.join(", ")}`)),
      ...Cues,
      replaces: optional(described(Text, "The id of a memory that this corrects, or gives cues to.")),
    }),
  ),
  suggestCues: toolInput(
    Struct({ cues: ListOf(Struct({ id: described(Text, "As list_memories shows it."), ...Cues })) }),
  ),
};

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
  ids: ["an id or an array of ids", Words],
  optionalIds: ["an id or an array of ids", UndefinedOr(Words)],
  idsOrAll: ["an id, an array of ids, or { all: true }", Union(Words, Struct({ all: Schema.Literal(true) }))],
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
