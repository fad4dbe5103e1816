import * as Effect from "effect/Effect";
import type { ReadError } from "../../schema/errors.js";
import type { Memory } from "../../schema/memory/memory.js";
import { actionText, promptScoresOf } from "../../schema/recall/action.js";
import { toRecalled } from "../../schema/recall/block.js";
import {
  type Action,
  type ActionRequest,
  type Explanation,
  noSelection,
  type Recalled,
  type RecallOptions,
  type Selection,
} from "../../schema/recall/recall.js";
import { Citations } from "../../services/Citations.js";
import type { Reading } from "../../services/capabilities.js";
import { Recall } from "../../services/Recall.js";
import { tellTeamNews } from "../team/news.js";
import { announce, type RecallError, recallRequest } from "./recall.js";
import { readShell } from "./shell.js";
import { actionPath, worktreeOf } from "./worktree.js";

const max = { files: 20, words: 60, editLength: 3000 } as const;

export interface ActionOptions extends RecallOptions {
  /** The prompt of this turn, which helps to rank. */
  readonly prompt?: string | undefined;
  /** The ids of the memories that the conversation was already sent. */
  readonly given?: ReadonlyArray<string> | undefined;
  /** The tokens that this turn's earlier actions were given. */
  readonly spent?: number | undefined;
}

/** The action's files as paths from the project's root. Text written to a file outside the project is dropped. */
export const readAction = Effect.fnUntraced(function* (action: Action) {
  const { files = [], searched = [], edit, command = "", cwd } = action;
  const { locate } = yield* Citations;
  const root = yield* worktreeOf(actionPath(action), cwd);
  const { calls, paths } = readShell(command);
  const located = [
    ...(yield* Effect.forEach(files.slice(0, max.files), (path) => locate(path, { root, cwd, accepts: "any path" }))),
    ...(yield* Effect.forEach(searched.slice(0, max.files), (path) =>
      locate(path, { root, cwd, accepts: "folders too" }),
    )),
    ...(yield* Effect.forEach(paths.slice(0, max.words), (path) => locate(path, { root, cwd, accepts: "files" }))),
  ].flat();
  const isElsewhere = files.length > 0 && located.length === 0;
  return {
    root,
    files: [...new Set(located)].slice(0, max.files),
    edit: isElsewhere ? undefined : edit?.slice(0, max.editLength),
    calls,
  };
});

export const selectForAction = (request: ActionRequest): Effect.Effect<Selection, ReadError, Recall> =>
  actionText(request).trim() === ""
    ? Effect.succeed(noSelection)
    : Effect.flatMap(Recall, (ranker) => ranker.selectForAction(request));

/** What `recallForAction` gives, with the reason for each candidate. */
export const explainAction = (
  action: Action,
  options: ActionOptions = {},
): Effect.Effect<Explanation, RecallError, Reading> =>
  Effect.map(selectWithOptions(action, options), ({ request: { enabled, matching, budget, limit }, selection }) => ({
    ...toRecalled(selection.lines),
    ...{
      enabled,
      matching,
      budget,
      limit,
      keywords: selection.keywords,
      candidates: selection.candidates,
      adaptiveWouldAdd: [],
    },
  })).pipe(Effect.withSpan("explainAction"));

const selectWithOptions = Effect.fnUntraced(function* (
  action: Action,
  { prompt = "", given = [], spent = 0, ...options }: ActionOptions,
) {
  const ranker = yield* Recall;
  const done = yield* readAction(action);
  const request = yield* recallRequest(prompt, options, done);
  if (!request.enabled) return { request, selection: noSelection };
  const leanings = request.prompt === "" ? {} : promptScoresOf(yield* ranker.select(request));
  const has = ({ id }: Memory): boolean => given.includes(id);
  return { request, selection: yield* selectForAction({ ...request, ...done, leanings, spent, has }) };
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
