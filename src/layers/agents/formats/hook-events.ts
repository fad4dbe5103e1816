import { notification } from "../../../schema/recall/data/noise.js";
import { actionOf, type ToolKind } from "../../../schema/recall/tool-calls.js";
import { typedCommand, typedQuery, withoutOurBlock } from "../../../schema/recall/typed-text.js";
import { requestIn } from "../../../schema/requests.js";
import { commandPrefixOf } from "../../../schema/slash.js";
import { type Fields, fieldsOf, parseJson, textOf } from "../../../schema/text/json.js";
import {
  bridgeVariable,
  type Environment,
  type HookContract,
  type HookEvent,
  type HookPayload,
  type ToolContract,
} from "./description.js";

export const startEvent = "SessionStart";

const kindOf = ({ kinds, mcpTools }: ToolContract, tool: string): ToolKind | undefined => {
  if (Object.hasOwn(kinds, tool)) return kinds[tool];
  const isOurs = /nanocoder.memory/.test(tool);
  return mcpTools !== undefined && new RegExp(`^${mcpTools}`).test(tool) && !isOurs ? "mcp" : undefined;
};

const toolPayloadOf = (name: string, tools: ToolContract, fields: Fields): HookPayload | undefined => {
  const { tool_name, tool_input, tool_use_id, reply_id, cwd } = fields;
  const kind = kindOf(tools, textOf(tool_name));
  // The arguments may be JSON in a string, and those of a patch may be the patch itself.
  const input = fieldsOf(
    typeof tool_input === "string" ? (parseJson(tool_input) ?? { input: tool_input }) : tool_input,
  );
  if (kind === undefined) return undefined;
  if (kind === "task") {
    if (name === tools.before) return { kind: "task", input };
    return tools.hasUnmarkedSubagents && tools.after.includes(name) ? { kind: "return" } : undefined;
  }
  const action = actionOf(kind, input, textOf(cwd) || ".");
  if (name === tools.before && kind === "shell")
    return { kind: "attempt", action, call: textOf(tool_use_id), reply: textOf(reply_id) };
  return tools.after.includes(name) ? { kind: "action", action } : undefined;
};

const payloadOf = (name: string, { promptEvent, tools }: HookContract, fields: Fields): HookPayload | undefined => {
  const { source, agent_id } = fields;
  const prompt = textOf(fields.prompt);
  if (name === startEvent)
    return source === "clear" || source === "compact" || source === "resume" || source === "fork"
      ? { kind: source }
      : undefined;
  if (/^(?:pre|post)compact$/i.test(name)) return { kind: "compact" };
  if (name !== promptEvent) return tools && toolPayloadOf(name, tools, fields);
  // A subagent's prompt was written by a model, so it is never a command.
  if (textOf(agent_id) === "" && commandPrefixOf(prompt) !== undefined) {
    const request = requestIn(prompt);
    if (request !== undefined) return { kind: "request", text: request };
    if (fields.only_recall) return undefined;
    // Hints must use the colon, since these agents reserve /memory.
    return { kind: "command", text: typedCommand(prompt).replace(/^\//, ":"), fields };
  }
  const own = withoutOurBlock(prompt);
  const text = typedQuery(own);
  return text === "" || notification.test(text)
    ? undefined
    : { kind: "prompt", text, bridged: own === prompt ? "" : prompt };
};

/** Parses a hook's input. Undefined for an event that needs no answer. */
export const readHookEvent = (
  agent: string,
  contract: HookContract,
  input: unknown,
  env: Environment = {},
): HookEvent | undefined => {
  const fields = contract.read?.(fieldsOf(input), env) ?? fieldsOf(input);
  const name = textOf(fields.hook_event_name) || contract.promptEvent;
  const transcript = textOf(fields.transcript_path);
  const found = payloadOf(name, contract, fields);
  // The bridge's block stays in the history, so a system prompt would only repeat it.
  if (found?.kind === "prompt" && contract.resendAfter === 1 && env[bridgeVariable]) return undefined;
  return (
    found && {
      ...{ agent, contract, name, transcript, ...found },
      cwd: textOf(fields.project) || textOf(fields.cwd) || ".",
      workingIn: textOf(fields.cwd) || ".",
      messages: fields.messages,
      promptId: String(fields.prompt_id ?? fields.turn_id ?? ""),
      session: textOf(fields.session_id) || transcript,
      subagent: textOf(fields.agent_id),
      subagentType: textOf(found.kind === "task" ? found.input.subagent_type : fields.agent_id && fields.agent_type),
    }
  );
};
