import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { WriteError } from "../schema/errors.js";
import type { SavedProposals, Suggestion } from "../schema/proposals.js";

export interface ProposalsChange<A> {
  readonly result: A;
  /** The list that takes the place of the current one. */
  readonly list?: SavedProposals;
  /** The texts of suggestions that are now saved or turned down, and so leave the inbox. */
  readonly settled?: ReadonlyArray<string>;
  /** The person turned the settled texts down, and is not asked about them again. */
  readonly isDeclined?: boolean;
}

/** What waits for the person: the numbered list of the last `propose`, and the inbox of agents' suggestions. */
export class Proposals extends Context.Tag("nanocoder-memory/Proposals")<
  Proposals,
  {
    readonly list: Effect.Effect<SavedProposals, WriteError>;
    readonly suggestions: Effect.Effect<ReadonlyArray<Suggestion>, WriteError>;
    /** When the inbox is full, the oldest suggestion makes room. A text that waits again no longer counts as turned down. */
    readonly suggest: (suggestions: ReadonlyArray<Suggestion>) => Effect.Effect<void, WriteError>;
    readonly wasDeclined: (content: string) => Effect.Effect<boolean, WriteError>;
    /** Counts one question to the person, or gives false if they have had enough for now. */
    readonly claimQuestion: Effect.Effect<boolean, WriteError>;
    /** Notes that the person asked for suggestions, so that the questions which follow are not limited. */
    readonly invite: Effect.Effect<void, WriteError>;
    /** One change at a time, so that two accepts of one number cannot both pass. */
    readonly modify: <A, E, R>(
      change: (list: SavedProposals) => Effect.Effect<ProposalsChange<A>, E, R>,
    ) => Effect.Effect<A, E | WriteError, R>;
  }
>() {}
