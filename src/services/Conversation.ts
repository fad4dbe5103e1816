import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { HostUnsupported, ReadError } from "../schema/errors.js";
import type { Message } from "../schema/proposals.js";

export class Conversation extends Context.Tag("nanocoder-memory/Conversation")<
  Conversation,
  {
    /** In Nanocoder's, OpenAI's or Anthropic's shape. */
    readonly messages: Effect.Effect<ReadonlyArray<unknown>, ReadError | HostUnsupported>;
    /** Reduces the records of any agent to what the person typed and the model replied. */
    readonly toMessages: (records: ReadonlyArray<unknown>) => ReadonlyArray<Message>;
  }
>() {}
