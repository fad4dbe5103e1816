import { randomUUID } from "node:crypto";
import { unescape as decodeUrlPart } from "node:querystring";
import { slashDescriptions } from "../../programs/commands/slash.js";
import { isCommandLine, typedCommand, typedQuery } from "../../schema/recall/typed-text.js";
import { requestIn } from "../../schema/requests.js";
import { commandPrefixOf } from "../../schema/slash.js";
import { type Fields, fieldsOf, itemsOf, textOf } from "../../schema/text/json.js";
import { openSession, type Session } from "./session.js";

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

const dialectOf = (version: unknown): Dialect => (Number(version) >= 2 ? version2 : version1);

/** The messages to forward in place of one message. An unchanged message is forwarded as its original bytes. */
type Forwarded = ReadonlyArray<Fields>;
export type Filter = (message: Fields) => Promise<Forwarded>;

const opensSession = new Set(["session/new", "session/load", "session/resume", "session/fork"]);

/** Lists our commands in place of the agent's commands of the same name, which the bridge makes unreachable. */
const withOurCommands = (commands: unknown, ours: Dialect["commands"]): ReadonlyArray<unknown> => [
  ...itemsOf(commands).filter(
    (command) => commandPrefixOf(textOf(fieldsOf(command).name).replace(/^\/?/, "/")) === undefined,
  ),
  ...ours,
];

const sessionUpdate = (params: object): Fields => ({ jsonrpc: "2.0", method: "session/update", params });

/** The text of each block of a prompt. Attachments, such as resources and images, give "". */
const textsOf = (prompt: unknown): ReadonlyArray<string> =>
  itemsOf(prompt)
    .map(fieldsOf)
    .map(({ type, text }) => (type === "text" ? textOf(text) : ""));

/** The prompt's text, with each file mentioned inside a command replaced by its name. The file's content is never used. */
const withMentions = (prompt: unknown): string =>
  itemsOf(prompt)
    .map(fieldsOf)
    .reduce((line, { type, text, uri, resource }) => {
      if (type === "text") return line + textOf(text);
      const name = /([^/?#]+)(?:[?#].*)?$/.exec(textOf(uri ?? fieldsOf(resource).uri).slice(0, 2000))?.[1] ?? "";
      return commandPrefixOf(line) !== undefined && /[ (`]$/.test(line) ? line + decodeUrlPart(name) : line;
    }, "");

/** The two directions of the bridge. `send` writes a message of our own to the editor. */
export const makeBridge = (
  send: (message: Fields) => void,
  isNanocoder = false,
): { fromEditor: Filter; fromAgent: Filter } => {
  const sessions = new Map<unknown, Session>();
  /** The sessions for which the agent has listed its commands. */
  const advertised = new Set<unknown>();
  /** The editor's requests whose reply we need, by id. */
  const waiting = new Map<unknown, { readonly method: string; readonly params: Fields }>();

  let dialect = dialectOf(1);
  /** A Nanocoder that lists `/remember` recalls from the project's pool by itself. */
  let hasProjectPool = false;
  const notify = (params: object): void =>
    send(sessionUpdate({ ...params, update: dialect.update(fieldsOf(fieldsOf(params).update)) }));

  const open = (sessionId: string, { cwd }: Fields): Session => {
    const session = openSession({ sessionId, cwd: textOf(cwd) || ".", sessionUpdate: notify });
    sessions.set(sessionId, session);
    return session;
  };

  const prompt = async (message: Fields, params: Fields, session: Session): Promise<Forwarded> => {
    const texts = textsOf(params.prompt);
    const line = texts.join("");
    const request = requestIn(line);
    if (request !== undefined) {
      session.conversation.prompt(line);
      // The agent would take a leading slash for a command of its own.
      return [{ ...message, params: { ...params, prompt: [{ type: "text", text: `${request}\n\n${line}` }] } }];
    }
    if (commandPrefixOf(line) !== undefined) {
      const text = await session.command(typedCommand(withMentions(params.prompt)));
      const { updates, result } = dialect.answer(params.prompt, text);
      for (const update of updates) notify({ sessionId: params.sessionId, update });
      send({ jsonrpc: "2.0", id: message.id, result });
      return [];
    }
    if (/^\s*\/clear(?:\s|$)/.test(line)) await session.clear();
    if (/^\s*\/(?:compact|compress)(?:\s|$)/.test(line)) await session.forgetSent();
    const typed = typedQuery(texts.join(" "));
    session.conversation.prompt(typed);
    // A block would become the argument of the agent's own command.
    const block = isCommandLine(line) ? "" : await session.recall(typed, hasProjectPool);
    if (block === "") return [message];
    waiting.set(message.id, { method: "session/prompt", params: { sessionId: params.sessionId } });
    const blocks = [...itemsOf(params.prompt), { type: "text", text: `\n\n${block}` }];
    return [{ ...message, params: { ...params, prompt: blocks } }];
  };

  const fromEditor: Filter = async (message) => {
    const method = textOf(message.method);
    const params = fieldsOf(message.params);
    const session = sessions.get(params.sessionId);
    if (message.id === undefined) return [message];
    if (method === "session/prompt" && session) return prompt(message, params, session);
    if (method === "initialize" || opensSession.has(method)) waiting.set(message.id, { method, params });
    if (["session/load", "session/close", "session/delete"].includes(method)) {
      sessions.delete(params.sessionId);
      advertised.delete(params.sessionId);
    }
    if (method === "session/load") open(textOf(params.sessionId), params).conversation.replaying = true;
    return [message];
  };

  const onReply = async (reply: Fields, method: string, params: Fields): Promise<Forwarded> => {
    if (method === "initialize") {
      dialect = dialectOf(fieldsOf(reply.result).protocolVersion);
      return [reply];
    }
    const sessionId = textOf(fieldsOf(reply.result).sessionId ?? params.sessionId);
    const known = method === "session/new" ? undefined : sessions.get(sessionId);
    if (known) known.conversation.replaying = false;
    // The agent may not have kept a prompt that failed or was refused, nor the block in it.
    const isDropped = reply.error || fieldsOf(reply.result).stopReason === "refusal";
    if (isDropped && method === "session/prompt") await known?.forgetSent();
    if (reply.error || method === "session/prompt") return [reply];
    const session = known ?? open(sessionId, params);
    if (method === "session/new") await session.forgetSent();
    if (advertised.has(sessionId)) return [reply];
    // Some agents list no commands at all, and others none after a load.
    const update = { sessionUpdate: "available_commands_update", availableCommands: dialect.commands };
    return [reply, sessionUpdate({ sessionId, update })];
  };

  const fromAgent: Filter = async (message) => {
    const request = message.method === undefined ? waiting.get(message.id) : undefined;
    if (request && waiting.delete(message.id)) return onReply(message, request.method, request.params);
    if (message.method !== "session/update") return [message];
    const params = fieldsOf(message.params);
    const update = fieldsOf(params.update);
    sessions.get(params.sessionId)?.conversation.update(update);
    if (update.sessionUpdate === "compaction_update") await sessions.get(params.sessionId)?.forgetSent();
    if (update.sessionUpdate !== "available_commands_update") return [message];
    advertised.add(params.sessionId);
    hasProjectPool ||=
      isNanocoder && itemsOf(update.availableCommands).some((one) => /^\/?remember$/.test(textOf(fieldsOf(one).name)));
    const availableCommands = withOurCommands(update.availableCommands, dialect.commands);
    return [{ ...message, params: { ...params, update: { ...update, availableCommands } } }];
  };

  return { fromEditor, fromAgent };
};
