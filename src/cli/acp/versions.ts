import { randomUUID } from "node:crypto";
import { slashDescriptions } from "../../programs/chat/slash.js";
import { type Fields, textOf } from "../../schema/text/json.js";

/** Our own messages, in the shape of the protocol version that the editor and the agent have agreed on. */
export interface Dialect {
  readonly commands: ReadonlyArray<object>;
  readonly update: (update: Fields) => Fields;
  /** The updates and the result with which we answer a prompt ourselves. */
  readonly answer: (
    prompt: unknown,
    text: string,
  ) => { readonly updates: ReadonlyArray<Fields>; readonly result: Fields };
}

const messageChunk = (text: string): Fields => ({
  sessionUpdate: "agent_message_chunk",
  content: { type: "text", text },
});

const version1: Dialect = {
  commands: slashDescriptions.map(({ name, description, hint }) => ({ name, description, input: { hint } })),
  update: (update) => update,
  answer: (_, text) => ({ updates: [messageChunk(text)], result: { stopReason: "end_turn" } }),
};

/** Every chunk belongs to a message, and a prompt's result only acknowledges it: a change of state ends the turn. */
const version2: Dialect = {
  commands: slashDescriptions.map(({ name, description, hint }) => ({
    type: "command",
    name,
    description,
    input: { type: "text", hint },
  })),
  update: (update) =>
    textOf(update.sessionUpdate).endsWith("_chunk") ? { messageId: randomUUID(), ...update } : update,
  answer: (content, text) => {
    const messageId = randomUUID();
    const updates = [
      { sessionUpdate: "user_message", messageId, content },
      { sessionUpdate: "state_update", state: "running" },
      messageChunk(text),
      { sessionUpdate: "state_update", state: "idle", stopReason: "end_turn" },
    ];
    return { updates, result: { messageId } };
  },
};

export const dialectOf = (version: unknown): Dialect => (Number(version) >= 2 ? version2 : version1);
