import type { HookContract, ToolKind } from "../../schema/agents/description.js";
import { startEvent } from "../../schema/agents/hook-events.js";
import type { Fields } from "../../schema/text/json.js";

/** One of our handlers in an agent's settings. */
export interface Handler {
  readonly event: string;
  readonly matcher?: string;
  /** Undefined when the handler is to be removed. */
  readonly fields: Fields | undefined;
}

export interface HookCommands {
  readonly plain: string;
  /** Succeeds even on a machine without the binary, where a failing hook could block a prompt or a tool call. */
  readonly guarded: string;
}

/** Our handlers for an agent, the prompt's first. They are all command hooks, on events that old versions know too. */
export const handlersOf = (
  contract: HookContract,
  command: string,
  extra: Fields,
  promptsOnly: boolean,
): ReadonlyArray<Handler> => {
  const { promptEvent, resetEvents = [startEvent], tools } = contract;
  const fields = { type: "command", command, ...extra };
  const prompts = [promptEvent, ...resetEvents].map((event) => ({ event, fields }));
  if (tools === undefined) return prompts;
  const onTools = (event: string, isWanted: (kind: ToolKind) => boolean): Handler => ({
    event,
    matcher: [...Object.entries(tools.kinds), ...(tools.mcpTools ? [[tools.mcpTools, "mcp"] as const] : [])]
      .flatMap(([name, kind]) => (isWanted(kind) ? [name] : []))
      .join("|"),
    fields: promptsOnly ? undefined : fields,
  });
  return [
    ...prompts,
    ...tools.after.map((event) => onTools(event, (kind) => kind !== "task" || tools.hasUnmarkedSubagents === true)),
    onTools(tools.before, (kind) => kind === "shell" || kind === "task"),
  ];
};
