import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";

/** What the layers need from the operating system beyond `FileSystem`. */
export class Machine extends Context.Tag("nanocoder-memory/Machine")<
  Machine,
  {
    readonly platform: string;
    readonly pid: number;
    /** A word that is the same for processes that can see each other's pids. */
    readonly pidSpace: string;
    readonly home: string;
    readonly isAlive: (pid: number) => Effect.Effect<boolean>;
    /** Differs after any change to the file. Undefined when that cannot be promised, so the file must be read. */
    readonly stamp: (path: string) => Effect.Effect<string | undefined>;
  }
>() {}
