import { type Message, proposalLimits } from "../../schema/proposals/proposals.js";
import { type Fields, fieldsOf, textOf } from "../../schema/text/json.js";
import { isCommandLine } from "../../schema/transcripts/typed-text.js";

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
