import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { GitUnavailable } from "../schema/errors.js";
import type { Project } from "../schema/project.js";

export class RepoIdentity extends Context.Tag("nanocoder-memory/RepoIdentity")<
  RepoIdentity,
  {
    readonly project: Effect.Effect<Project, GitUnavailable>;
    /** Store paths that this checkout may have used under another origin, or under none. */
    readonly earlierFiles: Effect.Effect<ReadonlyArray<string>, GitUnavailable>;
    /** Records that this checkout writes to its current pool, for `earlierFiles` to find after a change of origin. */
    readonly noteUse: Effect.Effect<void>;
  }
>() {}
