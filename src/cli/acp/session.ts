import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as ManagedRuntime from "effect/ManagedRuntime";
import { recordCall } from "../../layers/agents/hook-status.js";
import { AcpHost } from "../../layers/hosts/library.js";
import { layerNode } from "../../layers/platform/node.js";
import { openSentLog } from "../../layers/recall/sent-log.js";
import { runPromptCommand } from "../../programs/commands/slash.js";
import { conversationCleared } from "../../programs/proposals/propose.js";
import { recallForTurn } from "../../programs/recall/conversation.js";
import { noNotes } from "../../schema/agents.js";
import { hookDeadlineMs } from "../../schema/deadlines.js";
import type { AcpOptions } from "../../schema/host-options.js";
import { type Message, proposalLimits } from "../../schema/proposals.js";
import { recentPrompts } from "../../schema/recall/sent.js";
import { isCommandLine } from "../../schema/recall/typed-text.js";
import { type Fields, fieldsOf, textOf } from "../../schema/text/json.js";
import { lockPatience } from "../../services/FileLock.js";
import { chatInput, Input } from "../../services/Input.js";
import { Notifier } from "../../services/Notifier.js";
import { waitingNotice } from "../inbox.js";

const maxMessageLength = 200_000;

/** The end of a conversation, rebuilt from the prompts and the `session/update`s that pass through the bridge. */
export class AcpConversation {
  readonly messages: Array<Message> = [];
  /** While a session loads, the agent replays the person's turns too. At other times it could only echo them. */
  replaying = false;

  /** The agent's answer to one of its own commands is status output, so it is not recorded. */
  #answersCommand = false;

  prompt(text: string): void {
    this.#answersCommand = isCommandLine(text);
    this.#start({ role: "user", content: text.slice(0, maxMessageLength) });
  }

  update({ sessionUpdate, content }: Fields): void {
    if (this.#answersCommand) return;
    const text = textOf(fieldsOf(content).text);
    if (sessionUpdate === "agent_message_chunk") this.#extend({ role: "assistant", content: text });
    if (sessionUpdate === "user_message_chunk" && this.replaying) this.#extend({ role: "user", content: text });
    if (sessionUpdate === "tool_call") this.#extend({ role: "assistant", content: "", hasToolCall: true });
  }

  #start(message: Message): void {
    // Keep twice as many as are scanned, since some replayed turns turn out to be written by the agent program.
    if (this.messages.push(message) > 2 * proposalLimits.messages) this.messages.shift();
  }

  /** A tool call ends a turn: what the agent says next is a new one. */
  #extend(part: Message): void {
    const last = this.messages.at(-1);
    if (last?.role !== part.role || (last.hasToolCall && !part.hasToolCall)) this.#start(part);
    else if (last.content.length < maxMessageLength || part.hasToolCall) {
      this.messages[this.messages.length - 1] = { ...part, content: last.content + part.content };
    }
  }
}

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
  const notifier = yield* Notifier;
  const notice = yield* waitingNotice("/memory");
  if (notice !== "") yield* notifier.notice(notice);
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
