import * as Effect from "effect/Effect";
import { chatHost } from "../../layers/hosts/binary.js";
import { openSentLog } from "../../layers/recall/sent-log.js";
import { recordCall } from "../../layers/settings/hook-status.js";
import { runPromptCommand } from "../../programs/chat/slash.js";
import { conversationCleared } from "../../programs/proposals/propose.js";
import { claimUnsent } from "../../programs/recall/deliver.js";
import { worktreeOf } from "../../programs/recall/worktree.js";
import type { HookEvent } from "../../schema/agents/hook-events.js";
import { type Reply, stopPrompt } from "../../schema/agents/replies.js";
import type { MemoryError } from "../../schema/errors.js";
import type { Proposing } from "../../services/capabilities.js";
import type { Platform } from "../../services/Platform.js";
import { projectRoot } from "../../services/RepoIdentity.js";
import { beforeDeadline } from "../hook/answer.js";

/** Two setups may hand us one command. The second does not run it, since `restore` twice goes two steps back. */
const isRepeat = Effect.fnUntraced(function* (event: HookEvent, line: string) {
  if (event.promptId === "") return false;
  const log = yield* openSentLog({ ...event, subagent: "person" });
  return (yield* claimUnsent(log, [`${event.promptId} ${line}`])).length === 0;
});

const runChatCommand = Effect.fnUntraced(function* (event: HookEvent, line: string) {
  yield* recordCall(event.agent);
  if (yield* isRepeat(event, line)) return {};
  // A command acts on the worktree that the agent has moved to.
  const root = yield* worktreeOf(event.workingIn);
  const result = yield* root === (yield* projectRoot)
    ? runPromptCommand(line)
    : Effect.provide(runPromptCommand(line), chatHost(event, root));
  return {
    ...stopPrompt(result.text),
    hidesPrompt: result._tag === "Refused" && result.error._tag === "SecretRefused",
  };
});

const clearConversation = (event: HookEvent) =>
  Effect.flatMap(openSentLog(event), (log) => log.forget).pipe(Effect.zipRight(conversationCleared), Effect.as({}));

/** Answers the events that do more than recall: a command typed in the chat, and a clear. */
export const answerCommand = (event: HookEvent): Promise<Reply> => {
  const work: Effect.Effect<Reply, MemoryError, Proposing | Platform> =
    event.kind === "command" ? runChatCommand(event, event.text) : clearConversation(event);
  return Effect.runPromise(beforeDeadline(event, Effect.provide(work, chatHost(event))));
};
