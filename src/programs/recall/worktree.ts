import * as Effect from "effect/Effect";
import type { GitUnavailable } from "../../schema/errors.js";
import type { Action } from "../../schema/recall/recall.js";
import { oneLine } from "../../schema/text/text.js";
import { Citations } from "../../services/Citations.js";
import { OtherWorktree, RepoIdentity } from "../../services/RepoIdentity.js";
import { readShell } from "./shell.js";

/**
 * Runs a program in the worktree that holds `path`, or else `cwd`, so that globs, stale warnings and the team's file are
 * that worktree's.
 */
export const inWorktreeOf =
  (path: string, cwd?: string) =>
  <A, E, R>(program: Effect.Effect<A, E, R>): Effect.Effect<A, E | GitUnavailable, R | Citations | RepoIdentity> =>
    Effect.gen(function* () {
      if ((yield* (yield* RepoIdentity).project).kind === "directory") return yield* program;
      const { checkoutOf } = yield* Citations;
      const found = (yield* checkoutOf(path, cwd)) ?? (yield* checkoutOf(".", cwd));
      return yield* found ? Effect.provideService(program, OtherWorktree, found.root) : program;
    });

/** The path that says where an action took place: its first file, or the last path in its command, or its folder. */
export const actionPath = ({ files = [], searched = [], command = "" }: Action): string =>
  files[0] ?? searched[0] ?? readShell(command).paths.findLast((path) => path.includes("/")) ?? ".";

/** For the person, when the agent started in a plain folder and works in a repository beneath it. */
export const otherRepositoryNotices = (
  action: Action,
): Effect.Effect<ReadonlyArray<string>, GitUnavailable, Citations | RepoIdentity> =>
  Effect.gen(function* () {
    const { kind, root } = yield* (yield* RepoIdentity).project;
    const found =
      kind === "directory" ? yield* (yield* Citations).checkoutOf(actionPath(action), action.cwd) : undefined;
    if (found === undefined || found.isOurs) return [];
    return [
      `The memories of ${oneLine(found.root)} are not recalled, because the agent started in ${oneLine(root)}, which is not a repository. Start it inside the repository to get them.`,
    ];
  });
