import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { GitUnavailable } from "../schema/errors.js";

export interface GitResult {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
}

export class Git extends Context.Tag("nanocoder-memory/Git")<
  Git,
  {
    /** Fails only when git cannot be started. */
    readonly run: (directory: string, ...args: ReadonlyArray<string>) => Effect.Effect<GitResult, GitUnavailable>;
  }
>() {}
