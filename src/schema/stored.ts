import * as Schema from "@effect/schema/Schema";
import * as Option from "effect/Option";
import { isMemory, removalReasons } from "./memory.js";
import { fieldsOf, parseJson } from "./text/json.js";

// Every stored format. Their types are named beside the code that they belong to.

const { String: Text, Array: ListOf, Struct, Literal, optional } = Schema;
const ByName = <A, I>(value: Schema.Schema<A, I>) => Schema.Record({ key: Text, value });

/** Reads any of `versions`, and writes the last. Nanocoder's own formats have none. */
const codec = <A, I>(schema: Schema.Schema<A, I>, ...versions: ReadonlyArray<number>): Codec<A> => ({
  is: Schema.is(schema),
  decode: (text) => {
    const value = parseJson(text);
    const isKnown = versions.length === 0 || versions.some((version) => version === fieldsOf(value).version);
    return isKnown ? Option.getOrUndefined(Schema.decodeUnknownOption(schema)(value)) : undefined;
  },
  encode: (value) => JSON.stringify({ version: versions.at(-1), ...Schema.encodeSync(schema)(value) }, null, 2),
});

const TrashEntry = Struct({
  memory: Schema.declare(isMemory),
  reason: Literal(...removalReasons),
  deletedAt: Text,

  operation: Text,
});

export const trashEntry = codec(TrashEntry);

/** `lastPurge` differs after each purge, so that a writer that was stopped can tell that there has been one. */
export const trash = codec(Struct({ lastPurge: optional(Text), entries: ListOf(TrashEntry) }), 1);

const Cues = { paths: optional(ListOf(Text)), when: optional(ListOf(Text)), before: optional(ListOf(Text)) };

const Proposal = Struct({
  number: Schema.Number,
  content: Text,
  category: Text,
  source: Literal("explicit-user", "conversation-inferred"),
  evidence: Text,
  warnings: ListOf(Text),
  ...Cues,

  suggestedBy: optional(Literal("agent")),
  /** The id of the memory that accepting it moves to the trash, and that memory's text. */
  replaces: optional(Text),
  replacedText: optional(Text),
});

export const proposalList = codec(Struct({ proposals: ListOf(Proposal), accepted: ListOf(Schema.Number) }), 1);

export const inbox = codec(
  Struct({
    suggestions: ListOf(
      Struct({
        content: Text,
        category: Text,
        ...Cues,
        replaces: optional(Text),
        isCuesOnly: optional(Schema.Boolean),
      }),
    ),
    /** The hashes of the texts that the person turned down. */
    declined: optional(ListOf(Text)),
    /** When the person was last asked about suggestions, in milliseconds. */
    askedAt: optional(ListOf(Schema.Number)),
    /** When the person asked for suggestions, once for each question that this still allows. */
    invitedAt: optional(ListOf(Schema.Number)),
  }),
  1,
);

/** Who has written to a pool. Version 1 has only the paths. `remote` is the origin's host and path. */
export const poolUsers = codec(
  Struct({
    remote: optional(Text),
    checkouts: ListOf(Text),
    marks: optional(ByName(Struct({ folder: Text, history: Text }))),
  }),
  1,
  2,
);

/** One line of a pool's log. `given` lists the memories sent, and `text` is a hash of the version sent. */
export const logEntry = codec(
  Struct({
    time: Text,
    agent: Text,
    conversation: Text,
    event: Literal("prompt", "read", "edit", "command", "subagent", "search", "compaction", "hold"),
    file: optional(Text),
    /** `content` and `file` are kept for a memory in Markdown, whose text may go with no trace in the trash. */
    given: ListOf(Struct({ id: Text, text: Text, content: optional(Text), file: optional(Text) })),
    /** The ids of the memories that matched, and did not fit. */
    leftOut: optional(ListOf(Text)),
  }),
  1,
);

export const hookFailure = codec(Struct({ time: Text, agent: Text, directory: Text, message: Text }), 1);

/** A stored format. No type of @effect/schema shows here, so none reaches a user of the library. */
export interface Codec<A> {
  readonly is: (value: unknown) => value is A;
  /** Undefined for text that is damaged, or of another version. */
  readonly decode: (text: string) => A | undefined;
  readonly encode: (value: A) => string;
}

export type TypeOf<Of> = Of extends Codec<infer A> ? A : never;
