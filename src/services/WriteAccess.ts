import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { HostUnsupported } from "../schema/errors.js";

/** Every write needs this, so a program that writes does not type-check under a read-only host. */
export class WriteAccess extends Context.Tag("nanocoder-memory/WriteAccess")<
  WriteAccess,
  {
    readonly check: Effect.Effect<void, HostUnsupported>;
    /**
     * For what cannot be undone, or reaches beyond this project. It fails for a command that came as an agent's prompt,
     * which may be text that was piped in.
     */
    readonly requirePerson: Effect.Effect<void, HostUnsupported>;
  }
>() {}
