import * as JSONSchema from "@effect/schema/JSONSchema";
import * as Schema from "@effect/schema/Schema";
import { categories } from "./memory.js";
import { type Fields, fieldsOf } from "./text/json.js";

// What a model may pass to the MCP tools.

const { String: Text, Array: ListOf, Struct, Union, optional } = Schema;

/** A tool's input. No type of @effect/schema shows here. */
export interface ToolInput<A> {
  readonly jsonSchema: Fields;
  /** This gives the tool its argument type. The MCP SDK validates by `jsonSchema`. */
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
