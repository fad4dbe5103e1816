import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import type { ReadError } from "../../schema/errors.js";
import type { Memory } from "../../schema/memory.js";
import { toRecalled } from "../../schema/recall/block.js";
import {
  type Action,
  type ActionRequest,
  actionText,
  type Explanation,
  noSelection,
  promptScoresOf,
  type Recalled,
  type RecallOptions,
  type Selection,
} from "../../schema/recall/recall.js";
import { oneLine } from "../../schema/text/text.js";
import { Citations, type PathKinds } from "../../services/Citations.js";
import type { Reading } from "../../services/capabilities.js";
import { Recall } from "../../services/Recall.js";
import { projectRoot, RepoIdentity } from "../../services/RepoIdentity.js";
import { announce, type RecallError, recallRequest } from "./recall.js";
import { inFolder, readShell, type ShellCommand, significantCalls } from "./shell.js";
import { tellTeamNews } from "./team-news.js";

/** The root of the worktree that holds `path`, or else `cwd`. Globs, stale warnings and the team's memories are that worktree's. */
export const worktreeOf = Effect.fnUntraced(function* (path: string, cwd?: string) {
  const identity = yield* RepoIdentity;
  const { checkoutOf } = yield* Citations;
  return (yield* checkoutOf(path, cwd)) ?? (yield* checkoutOf(".", cwd)) ?? (yield* identity.project).root;
});

/** The path that says where an action took place: its first file, or the last path in its command, or its folder. */
const actionPath = (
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

const max = { files: 20, words: 100, editLength: 1_000_000 } as const;

export interface ActionOptions extends RecallOptions {
  /** The prompt of this turn, which helps to rank. */
  readonly prompt?: string | undefined;
  /** The ids of the memories that the conversation was already sent. */
  readonly given?: ReadonlyArray<string> | undefined;
  /** The tokens that this turn's earlier actions were given. */
  readonly spent?: number | undefined;
}

/** The files of the project that a command's words name. An agent may report the folder from before or after the command's `cd`. */
const filesOfShell = Effect.fnUntraced(function* (
  { words }: ShellCommand,
  from: { readonly root: string; readonly cwd: string | undefined },
) {
  const { locate } = yield* Citations;
  const distinct = new Map(words.map((one) => [inFolder(one.folder, one.word), one.word]));
  // When there are too many, the words with a folder or an extension are the likelier ones.
  const likelyFirst = Arr.partition(distinct, ([, word]) => !/[./]/.test(word))
    .flat()
    .slice(0, max.words);
  const found: Array<string> = [];
  for (const [path, word] of likelyFirst) {
    const files = yield* locate(path, { ...from, accepts: "files" });
    found.push(...(files.length > 0 || path === word ? files : yield* locate(word, { ...from, accepts: "files" })));
  }
  return found;
});

/** What an action did, with its files as paths from the worktree's root. Text written to a file outside the project is dropped. */
export const readAction = Effect.fnUntraced(function* (action: Action) {
  const { files = [], searched = [], edit, command = "", cwd } = action;
  const { locate } = yield* Citations;
  const shell = readShell(command);
  const root = yield* worktreeOf(actionPath(action, shell), cwd);
  const locateAll = (paths: ReadonlyArray<string>, accepts: PathKinds) =>
    Effect.map(
      Effect.forEach(paths.slice(0, max.files), (path) => locate(path, { root, cwd, accepts })),
      Arr.flatten,
    );
  const located = [
    ...(yield* locateAll(files, "any path")),
    ...(yield* locateAll(searched, "folders too")),
    ...(yield* filesOfShell(shell, { root, cwd })),
  ];
  const isElsewhere = files.length + searched.length > 0 && located.length === 0;
  return {
    root,
    shell,
    calls: significantCalls(shell),
    files: Arr.dedupe(located).slice(0, max.files),
    /** The folders in which a command runs. */
    folders:
      command === ""
        ? []
        : yield* locateAll(
            Arr.dedupe([shell.folder, ...shell.words.map(({ folder }) => folder)]).map((folder) => `${folder}.`),
            "folders too",
          ),
    edit: isElsewhere ? undefined : (edit ?? (shell.written || undefined))?.slice(0, max.editLength),
  };
});

/** Ranks for an action. One that has no words needs no index. */
export const selectForAction = (request: ActionRequest): Effect.Effect<Selection, ReadError, Recall> =>
  actionText(request).trim() === ""
    ? Effect.succeed(noSelection)
    : Effect.flatMap(Recall, (ranker) => ranker.selectForAction(request));

const selectWithOptions = Effect.fnUntraced(function* (
  action: Action,
  { prompt = "", given = [], spent = 0, ...options }: ActionOptions,
) {
  const ranker = yield* Recall;
  const done = yield* readAction(action);
  const request = yield* recallRequest(prompt, options, done);
  if (!request.enabled) return { request, selection: noSelection };
  const promptScores = request.prompt === "" ? {} : promptScoresOf(yield* ranker.select(request));
  const has = ({ id }: Memory): boolean => given.includes(id);
  return { request, selection: yield* selectForAction({ ...request, ...done, promptScores, spent, has }) };
});

/** The block for a file that the agent has read or changed, or a command that it has run, with a notice to the host. */
export const recallForAction = (
  action: Action,
  options: ActionOptions = {},
): Effect.Effect<Recalled, RecallError, Reading> =>
  selectWithOptions(action, options).pipe(
    Effect.tap(({ request }) => (request.enabled ? tellTeamNews(request.root) : Effect.void)),
    Effect.flatMap(({ selection }) => announce(selection.lines)),
    Effect.withSpan("recallForAction"),
  );

/** What `recallForAction` gives, with the reason for each candidate. */
export const explainAction = (
  action: Action,
  options: ActionOptions = {},
): Effect.Effect<Explanation, RecallError, Reading> =>
  Effect.map(selectWithOptions(action, options), ({ request: { enabled, matching, budget, limit }, selection }) => ({
    ...toRecalled(selection.lines),
    enabled,
    matching,
    budget,
    limit,
    keywords: selection.keywords,
    candidates: selection.candidates,
    adaptiveWouldAdd: [],
  })).pipe(Effect.withSpan("explainAction"));
