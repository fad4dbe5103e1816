import * as Schema from "@effect/schema/Schema";

/** A turn of a conversation, holding only what the person typed or the assistant said. */
export interface Message {
  readonly role: "user" | "assistant";
  readonly content: string;
  readonly hasToolCall?: true;
}

export interface Proposal {
  readonly number: number;
  readonly content: string;
  readonly category: string;
  readonly source: "explicit-user" | "conversation-inferred";
  readonly evidence: string;
  readonly warnings: ReadonlyArray<string>;
}

export type Draft = Omit<Proposal, "number">;

export interface Proposed {
  readonly proposals: ReadonlyArray<Proposal>;
}

export interface StandingList extends Proposed {
  readonly accepted: ReadonlyArray<number>;
}

export const emptyList: StandingList = { proposals: [], accepted: [] };

export const proposalLimits = { messages: 40, proposals: 20, evidence: 160, suggestions: 10 } as const;

export const inferredWarning = "Inferred from conversation, no explicit user statement.";
export const reversalWarning = "Possible assistant position reversal.";

const draftFields = {
  content: Schema.String,
  category: Schema.String,
  source: Schema.Literal("explicit-user", "conversation-inferred"),
  evidence: Schema.String,
  warnings: Schema.Array(Schema.String),
};

export const isStandingList: (value: unknown) => value is StandingList = Schema.is(
  Schema.Struct({
    proposals: Schema.Array(Schema.Struct({ number: Schema.Number, ...draftFields })),
    accepted: Schema.Array(Schema.Number),
  }),
);

export interface Suggestion {
  readonly content: string;
  readonly category: string;
}

export interface InboxFile {
  readonly suggestions: ReadonlyArray<Suggestion>;
}

export const isInboxFile: (value: unknown) => value is InboxFile = Schema.is(
  Schema.Struct({ suggestions: Schema.Array(Schema.Struct({ content: Schema.String, category: Schema.String })) }),
);
