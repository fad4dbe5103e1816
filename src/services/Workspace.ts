import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";

/** Where this host works, and where Nanocoder and the other agents keep their files. */
export class Workspace extends Context.Tag("nanocoder-memory/Workspace")<
  Workspace,
  {
    readonly cwd: string;
    readonly home: string;
    readonly dataDirectory: string;
    readonly memoryDirectory: string;
    readonly configDirectory: string;
    /** An environment variable, unless it is empty. */
    readonly variable: (name: string) => Effect.Effect<string | undefined>;
  }
>() {}
