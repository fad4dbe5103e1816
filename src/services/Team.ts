import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { GitUnavailable, ReadError, WriteError } from "../schema/errors.js";
import type { Memory } from "../schema/memory/memory.js";
import type { TeamFile } from "../schema/team/team-file.js";
import type { WriteAccess } from "./WriteAccess.js";

/** How the team's file in this checkout differs from when the person was last told of it. */
export type TeamNews =
  | { readonly _tag: "NotFollowed"; readonly count: number }
  | {
      readonly _tag: "Changed";
      readonly added: ReadonlyArray<Memory>;
      readonly edited: ReadonlyArray<Memory>;
      readonly removed: number;
      readonly warnings: ReadonlyArray<string>;
    };

/** The team's file as it is checked out where the agent works, and whether the person follows it. */
export class Team extends Context.Tag("nanocoder-memory/Team")<
  Team,
  {
    readonly isFollowed: Effect.Effect<boolean, GitUnavailable>;
    /** Also counts the file as seen. */
    readonly setFollowed: (isOn: boolean) => Effect.Effect<void, WriteError, WriteAccess>;
    readonly path: Effect.Effect<string, GitUnavailable>;
    /** Reads the file, followed or not. A missing one is empty. */
    readonly read: Effect.Effect<TeamFile, ReadError>;
    /** Gives each piece of news once. */
    readonly takeNews: Effect.Effect<TeamNews | undefined>;
    /** Keeps the person's own change of these memories out of the news. */
    readonly markSeen: (ids: ReadonlyArray<string>) => Effect.Effect<void>;
  }
>() {}

/** A hook has no time to check every line of the team's file for secrets, so it relies on `isSafeToSend`. */
export class ChecksTeamFile extends Context.Reference<ChecksTeamFile>()("nanocoder-memory/ChecksTeamFile", {
  defaultValue: (): boolean => true,
}) {}
