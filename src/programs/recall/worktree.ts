import * as Effect from "effect/Effect";
import type { GitUnavailable } from "../../schema/errors.js";
import type { Action } from "../../schema/recall/recall.js";
import { oneLine } from "../../schema/text/text.js";
import { Citations } from "../../services/Citations.js";
import { projectRoot, RepoIdentity } from "../../services/RepoIdentity.js";
import { readShell } from "./shell.js";

/** The root of the worktree that holds `path`, or else `cwd`. Globs, stale warnings and the team's memories are that worktree's. */
export const worktreeOf = Effect.fnUntraced(function* (path: string, cwd?: string) {
  const identity = yield* RepoIdentity;
  const { checkoutOf } = yield* Citations;
  const { kind, root } = yield* identity.project;
  return kind === "directory"
    ? root
    : (((yield* checkoutOf(path, cwd)) ?? (yield* checkoutOf(".", cwd)))?.root ?? root);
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

/** The folder in which a command leaves the shell, if it changes to one of the project. */
export const folderAfter = Effect.fnUntraced(function* ({ command = "", cwd }: Action) {
  const { locate } = yield* Citations;
  const { folder } = readShell(command);
  if (folder === "") return undefined;
  const root = yield* projectRoot;
  // The root itself is no path within the project.
  const [inside] = yield* locate(`${folder}.`, { root, cwd, accepts: "folders too" });
  return inside === undefined ? root : `${root}/${inside}`;
});
