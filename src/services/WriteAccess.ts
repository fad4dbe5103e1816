import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { HostUnsupported } from "../schema/errors.js";

/** Every write needs this, so a program that writes does not type-check under a read-only host. */
export class WriteAccess extends Context.Tag("nanocoder-memory/WriteAccess")<
  WriteAccess,
  { readonly check: Effect.Effect<void, HostUnsupported> }
>() {}
