import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { GitUnavailable } from "../schema/errors.js";
import type { Citation, Drift, Memory } from "../schema/memory.js";

export class Citations extends Context.Tag("nanocoder-memory/Citations")<
  Citations,
  {
    /** The tracked files that a text names, as they are now. */
    readonly cite: (content: string) => Effect.Effect<Citation | undefined, GitUnavailable>;
    /** How the cited files differ from when the memory was saved. Starts no process. */
    readonly drift: (memory: Memory) => Effect.Effect<Drift | undefined, GitUnavailable>;
  }
>() {}
