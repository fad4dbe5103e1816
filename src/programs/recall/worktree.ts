import * as Effect from "effect/Effect";
import type { Action } from "../../schema/recall/recall.js";
import { oneLine } from "../../schema/text/text.js";
import { Citations } from "../../services/Citations.js";
import { projectRoot, RepoIdentity } from "../../services/RepoIdentity.js";
import { inFolder, readShell, type ShellCommand } from "./shell.js";

/** The root of the worktree that holds `path`, or else `cwd`. Globs, stale warnings and the team's memories are that worktree's. */
export const worktreeOf = Effect.fnUntraced(function* (path: string, cwd?: string) {
  const identity = yield* RepoIdentity;
  const { checkoutOf } = yield* Citations;
  return (yield* checkoutOf(path, cwd)) ?? (yield* checkoutOf(".", cwd)) ?? (yield* identity.project).root;
});

/** The path that says where an action took place: its first file, or the last path in its command, or its folder. */
export const actionPath = (
  { files = [], searched = [], command = "" }: Action,
  { words, folder }: ShellCommand = readShell(command),
): string =>
  files[0] ??
  searched[0] ??
  words.map((one) => inFolder(one.folder, one.word)).findLast((path) => path.includes("/")) ??
  (folder || ".");

/** For the person, when the agent works in another repository that has memories, or in one beneath the plain folder that it started in. */
export const otherRepositoryNotices = Effect.fnUntraced(function* (action: Action) {
  const { otherRepositoryAt } = yield* Citations;
  const other = yield* otherRepositoryAt(actionPath(action), action.cwd);
  if (other === undefined) return [];
  const here = oneLine(yield* projectRoot);
  return [
    `The memories of ${oneLine(other)} are not recalled, because the agent started in ${here}, which is not that repository. Start it inside the repository to get them.`,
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
