import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { WriteError } from "../schema/errors.js";
import type { SavedProposals, Suggestion } from "../schema/proposals/proposals.js";

export interface ProposalsChange<A> {
  readonly result: A;
  /** The list that takes the place of the current one. */
  readonly list?: SavedProposals;
  /** The texts of suggestions that are now saved or turned down, and so leave the inbox. */
  readonly settled?: ReadonlyArray<string>;
}

/** What waits for the person: the numbered list of the last `propose`, and the inbox of agents' suggestions. */
export class Proposals extends Context.Tag("nanocoder-memory/Proposals")<
  Proposals,
  {
    readonly list: Effect.Effect<SavedProposals, WriteError>;
    readonly suggestions: Effect.Effect<ReadonlyArray<Suggestion>, WriteError>;
    /** When the inbox is full, the oldest suggestion makes room. */
    readonly suggest: (suggestions: ReadonlyArray<Suggestion>) => Effect.Effect<void, WriteError>;
    /** One change at a time, so that two accepts of one number cannot both pass. */
    readonly modify: <A, E, R>(
      change: (list: SavedProposals) => Effect.Effect<ProposalsChange<A>, E, R>,
    ) => Effect.Effect<A, E | WriteError, R>;
  }
>() {}
