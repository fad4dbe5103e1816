import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { WriteError } from "../schema/errors.js";
import type { Suggestion } from "../schema/proposals/proposals.js";

/** What agents have suggested, waiting for the person's review. Nothing in it is ever recalled. */
export class Inbox extends Context.Tag("nanocoder-memory/Inbox")<
  Inbox,
  {
    readonly read: Effect.Effect<ReadonlyArray<Suggestion>, WriteError>;
    /** When the inbox is full, the oldest suggestion makes room. */
    readonly add: (suggestion: Suggestion) => Effect.Effect<void, WriteError>;
    readonly remove: (contents: ReadonlyArray<string>) => Effect.Effect<void, WriteError>;
  }
>() {}
