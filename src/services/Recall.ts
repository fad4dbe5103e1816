import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { ReadError } from "../schema/errors.js";
import type { ActionRequest, RecallRequest, Selection } from "../schema/recall/recall.js";

/** The ranker. */
export class Recall extends Context.Tag("nanocoder-memory/Recall")<
  Recall,
  {
    /** Chooses the block's lines, and says for each candidate why it was kept or dropped. */
    readonly select: (request: RecallRequest) => Effect.Effect<Selection, ReadError>;
    /** The same for an action. */
    readonly selectForAction: (request: ActionRequest) => Effect.Effect<Selection, ReadError>;
  }
>() {}
