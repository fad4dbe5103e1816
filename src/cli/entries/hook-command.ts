import type { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import { hookHost } from "../../layers/hosts/binary.js";
import { openSentLog } from "../../layers/recall/sent-log.js";
import { recordCall } from "../../layers/settings/hook-status.js";
import { runSlashCommand } from "../../programs/chat/slash.js";
import { conversationCleared } from "../../programs/proposals/propose.js";
import { claimUnsent } from "../../programs/recall/deliver.js";
import { worktreeOf } from "../../programs/recall/worktree.js";
import type { HookEvent } from "../../schema/agents/hook-events.js";
import { type Reply, stopPrompt, unfinished } from "../../schema/agents/replies.js";
import type { Machine } from "../../services/Platform.js";
import { projectRoot } from "../../services/RepoIdentity.js";
import { attempt } from "../hook/attempt.js";

// A bundle of its own, so that an ordinary prompt does not pay for loading the commands.

/** Two setups may hand us one command. The second does not run it, since `restore` twice goes two steps back. */
const isRepeat = (event: HookEvent, line: string): Effect.Effect<boolean, never, FileSystem | Machine> =>
  event.promptId === ""
    ? Effect.succeed(false)
    : openSentLog({ ...event, subagent: "person" }).pipe(
        Effect.flatMap((log) => claimUnsent(log, [`${event.promptId} ${line}`])),
        Effect.map((fresh) => fresh.length === 0),
      );

/** A command acts on the worktree that the agent has moved to. */
const runInWorktree = Effect.fnUntraced(function* (event: HookEvent, line: string) {
  const root = yield* worktreeOf(event.workingIn);
  return yield* root === (yield* projectRoot)
    ? runSlashCommand(line)
    : Effect.provide(runSlashCommand(line), hookHost(event, root));
});

export const answerCommand = (event: HookEvent, line: string): Promise<Reply> =>
  attempt(
    event,
    Effect.gen(function* () {
      yield* recordCall(event.agent);
      if (yield* isRepeat(event, line)) return {};
      const result = yield* runInWorktree(event, line);
      return {
        ...stopPrompt(result.text),
        hidesPrompt: result._tag === "Refused" && result.error._tag === "SecretRefused",
      };
    }).pipe(Effect.provide(hookHost(event))),
    (message) => unfinished(line, message),
  );

export const answerClear = (event: HookEvent): Promise<Reply> =>
  attempt(
    event,
    Effect.flatMap(openSentLog(event), (log) => log.forget).pipe(
      Effect.zipRight(conversationCleared),
      Effect.as({}),
      Effect.provide(hookHost(event)),
    ),
    () => ({}),
  );
