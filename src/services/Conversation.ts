import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { HostUnsupported, ReadError } from "../schema/errors.js";

export class Conversation extends Context.Tag("nanocoder-memory/Conversation")<
  Conversation,
  {
    /** In Nanocoder's, OpenAI's or Anthropic's shape. */
    readonly messages: Effect.Effect<ReadonlyArray<unknown>, ReadError | HostUnsupported>;
  }
>() {}
