import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as ManagedRuntime from "effect/ManagedRuntime";
import * as AcpHost from "../../layers/hosts/acp.js";
import { layerNode } from "../../layers/platform/node.js";
import { openSentLog } from "../../layers/recall/sent-log.js";
import { recordCall } from "../../layers/settings/hook-status.js";
import { runPromptCommand } from "../../programs/chat/slash.js";
import { conversationCleared } from "../../programs/proposals/propose.js";
import { recallForTurn } from "../../programs/recall/conversation.js";
import { hookDeadlineMs } from "../../schema/agents/deadlines.js";
import { noNotes } from "../../schema/agents/loaded-notes.js";
import type { AcpOptions } from "../../schema/host-options.js";
import { recentPrompts } from "../../schema/recall/sent.js";
import { lockPatience } from "../../services/FileLock.js";
import { chatInput, Input } from "../../services/Input.js";
import { Notifier } from "../../services/Notifier.js";
import { waitingNotice } from "../waiting-notice.js";
import { AcpConversation } from "./conversation.js";

/** The memory operations of one ACP session. None of them rejects when memory fails. */
export interface Session {
  readonly conversation: AcpConversation;
  /** The block to append to a prompt, or "". */
  readonly recall: (prompt: string, hasProjectPool: boolean) => Promise<string>;
  /** Runs one of our commands, and gives its answer as Markdown. */
  readonly command: (line: string) => Promise<string>;
  readonly forgetSent: () => Promise<void>;
  readonly clear: () => Promise<void>;
}

const notifyOfSuggestions = Effect.gen(function* () {
  const notice = yield* waitingNotice("/memory");
  if (notice !== "") yield* (yield* Notifier).notice(notice);
});

export const openSession = (options: AcpOptions): Session => {
  const conversation = new AcpConversation();
  const sentLog = openSentLog(
    { agent: "acp", session: options.sessionId, subagent: "" },
    { resendAfter: recentPrompts },
  );
  const forget = Effect.flatMap(sentLog, (log) => log.forget);
  const { runPromise } = ManagedRuntime.make(
    Layer.mergeAll(
      AcpHost.layer({ ...options, conversation: () => conversation.messages }),
      layerNode(),
      Layer.succeed(Input, chatInput("/memory")),
      // The editor's later messages wait behind a command, so that they stay in order.
      Layer.locallyScoped(lockPatience, 3000),
    ),
  );
  return {
    conversation,
    recall: (prompt, hasProjectPool) =>
      Effect.flatMap(sentLog, (log) =>
        recallForTurn(log, prompt, { agent: { notes: noNotes, startedIn: ".", hasProjectPool } }),
      ).pipe(
        Effect.timeoutFail({
          duration: hookDeadlineMs,
          onTimeout: () => ({ message: `Recall gave up after ${hookDeadlineMs / 1000} s.` }),
        }),
        Effect.map(({ block }) => block),
        Effect.zipLeft(notifyOfSuggestions),
        Effect.zipLeft(recordCall("acp")),
        Effect.catchAll(({ message }) =>
          Effect.as(
            Effect.flatMap(Notifier, ({ warn }) => warn([message])),
            "",
          ),
        ),
        runPromise,
      ),
    command: async (line) => (await runPromise(runPromptCommand(line))).markdown,
    forgetSent: () => runPromise(forget),
    clear: () => {
      conversation.messages.length = 0;
      return runPromise(Effect.zipRight(forget, Effect.ignore(conversationCleared)));
    },
  };
};
