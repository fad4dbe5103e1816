import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { WriteError } from "../schema/errors.js";
import type { StandingList } from "../schema/proposals.js";

/** The numbered list that the last `propose` printed. */
export class ProposalList extends Context.Tag("nanocoder-memory/ProposalList")<
  ProposalList,
  {
    readonly read: Effect.Effect<StandingList, WriteError>;
    /** One at a time, so that two accepts of one number cannot both pass. */
    readonly modify: <A, E>(
      change: (list: StandingList) => Effect.Effect<readonly [A, StandingList], E>,
    ) => Effect.Effect<A, E | WriteError>;
  }
>() {}
