import type * as stored from "./stored.js";
import type { TypeOf } from "./stored.js";

/** A turn of a conversation, holding only what the person typed or the assistant said. */
export interface Message {
  readonly role: "user" | "assistant";
  readonly content: string;
  readonly hasToolCall?: true;
}

export type SavedProposals = TypeOf<typeof stored.proposalList>;
export type Proposal = SavedProposals["proposals"][number];
export type Draft = Omit<Proposal, "number">;

export interface Proposed {
  readonly proposals: ReadonlyArray<Proposal>;
}

export const emptyList: SavedProposals = { proposals: [], accepted: [] };

export const proposalLimits = {
  messages: 40,
  proposals: 20,
  evidence: 160,
  suggestions: 10,
  cueSuggestions: 50,
  spareRoom: 50,
  declined: 1000,
  questionsAnHour: 3,
  /** After `:memory suggest`, so many more questions may come within so many minutes. */
  invited: { questions: 10, minutes: 15 },
} as const;

export const inferredWarning = "Inferred from conversation, no explicit user statement.";
export const reversalWarning = "Possible assistant position reversal.";

export type InboxFile = TypeOf<typeof stored.inbox>;
export type Suggestion = InboxFile["suggestions"][number];

/** Where notes stand in the repository: their file from the root, and the folder that they apply to. */
export interface NotesPlace {
  readonly file?: string | undefined;
  readonly folder?: string | undefined;
  /** Whether a glob matches a file of the project. Without this, no heading counts as a path. */
  readonly matchesFile?: ((glob: string) => boolean) | undefined;
}

export interface NotesFile extends NotesPlace {
  /** The path to show to the person. */
  readonly name: string;
  readonly text: string;
}

export const leadInWarning = (leadIn: string): string =>
  `It may stand under "${leadIn}", which could change its meaning.`;
