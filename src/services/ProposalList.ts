import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { WriteError } from "../schema/errors.js";
import type { SavedProposals } from "../schema/proposals/proposals.js";

/** The numbered list that the last `propose` printed. */
export class ProposalList extends Context.Tag("nanocoder-memory/ProposalList")<
  ProposalList,
  {
    readonly read: Effect.Effect<SavedProposals, WriteError>;
    /** One at a time, so that two accepts of one number cannot both pass. */
    readonly modify: <A, E>(
      change: (list: SavedProposals) => Effect.Effect<readonly [A, SavedProposals], E>,
    ) => Effect.Effect<A, E | WriteError>;
  }
>() {}
