import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { WriteError } from "../schema/errors.js";
import type { Draft, Message, NotesPlace } from "../schema/proposals.js";

/** Finds facts worth saving, and leaves out those that are saved already. */
export class Proposer extends Context.Tag("nanocoder-memory/Proposer")<
  Proposer,
  {
    readonly fromConversation: (messages: ReadonlyArray<Message>) => Effect.Effect<ReadonlyArray<Draft>, WriteError>;
    readonly fromNotes: (markdown: string, place?: NotesPlace) => Effect.Effect<ReadonlyArray<Draft>, WriteError>;
  }
>() {}
