import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import type { HookEvent, Reply } from "../../layers/agents/formats/description.js";
import { stopPrompt } from "../../layers/agents/formats/replies.js";
import { isStopReason } from "../../layers/agents/formats/stop-hooks.js";
import { recordCall } from "../../layers/agents/hook-status.js";
import { chatHost } from "../../layers/hosts/hook.js";
import { parseLines, readBytes } from "../../layers/platform/files.js";
import { openSentLog } from "../../layers/recall/sent-log.js";
import { runPromptCommand } from "../../programs/commands/slash.js";
import { conversationCleared } from "../../programs/proposals/propose.js";
import { claimUnsent } from "../../programs/recall/deliver.js";
import { worktreeOf } from "../../programs/recall/recall-action.js";
import type { MemoryError } from "../../schema/errors.js";
import { decodeLossily } from "../../schema/files.js";
import type { Fields } from "../../schema/text/json.js";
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

const maxTranscriptBytes = 64 * 2 ** 20;

/** A transcript that cannot be read counts as empty, so that a typed command still works. */
const recordsOf = Effect.fnUntraced(function* ({ transcript }: HookEvent) {
  const bytes = yield* Effect.orElseSucceed(
    readBytes(yield* FileSystem, transcript, maxTranscriptBytes),
    () => undefined,
  );
  return bytes ? parseLines(decodeLossily(bytes)) : [];
});

const runChatCommand = Effect.fnUntraced(function* (event: HookEvent, line: string, fields: Fields) {
  yield* recordCall(event.agent);
  // Another tool's Stop hook is speaking to the model, so its text passes untouched.
  if (isStopReason(fields, yield* recordsOf(event))) return {};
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
    event.kind === "command" ? runChatCommand(event, event.text, event.fields) : clearConversation(event);
  return Effect.runPromise(beforeDeadline(event, Effect.provide(work, chatHost(event))));
};
