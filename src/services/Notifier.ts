import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";

export class Notifier extends Context.Tag("nanocoder-memory/Notifier")<
  Notifier,
  {
    readonly notice: (text: string) => Effect.Effect<void>;
    /** Nobody sees the notices, so one that is given only once must wait for another host. */
    readonly isSilent: boolean;
    /** Problems met while reading. A host is told each once, not on every prompt. */
    readonly warn: (warnings: ReadonlyArray<string>) => Effect.Effect<void>;
  }
>() {}
