import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import type { GitUnavailable } from "../schema/errors.js";
import type { OtherPool, Project } from "../schema/project.js";

/** Says which project this is, and so which pool it has. */
export class RepoIdentity extends Context.Tag("nanocoder-memory/RepoIdentity")<
  RepoIdentity,
  {
    readonly project: Effect.Effect<Project, GitUnavailable>;
    /** The pools that may hold this project's memories under another origin or path. */
    readonly otherPools: Effect.Effect<ReadonlyArray<OtherPool>, GitUnavailable>;
    /** Records that this checkout writes to its current pool, for `otherPools` to find after a move or a new origin. */
    readonly noteUse: Effect.Effect<void>;
  }
>() {}

/** The root of the worktree in which the host started. A host with a store of its own need not be in a folder that git accepts. */
export const rootOf = (identity: RepoIdentity["Type"]): Effect.Effect<string> =>
  Effect.match(identity.project, { onFailure: ({ directory }) => directory, onSuccess: ({ root }) => root });

export const projectRoot: Effect.Effect<string, never, RepoIdentity> = Effect.flatMap(RepoIdentity, rootOf);
