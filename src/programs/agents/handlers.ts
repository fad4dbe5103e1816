import { eventTool, type HookContract, type ToolKind } from "../../schema/agents/description.js";
import { startEvent } from "../../schema/agents/hook-events.js";
import { binaryName } from "../../schema/agents/setup.js";
import type { Fields } from "../../schema/text/json.js";

/** One of our handlers in an agent's settings. */
export interface Handler {
  readonly event: string;
  readonly matcher?: string;
  readonly oldMatcher?: string | undefined;
  /** Undefined when the handler is to be removed. */
  readonly fields: Fields | undefined;
}

export interface HookCommands {
  readonly plain: string;
  /** Succeeds even on a machine without the binary. */
  readonly guarded: string;
}

/** Tool hooks use the guarded command: a failing one can abort a tool call, in this agent or in another that runs its hooks. */
export const handlersOf = (
  agent: string,
  contract: HookContract,
  commands: HookCommands,
  extra: Fields,
  promptsOnly: boolean,
): ReadonlyArray<Handler> => {
  const { promptEvent, blocksWhenMissing, tools } = contract;
  const run = (command: string): Fields => ({ type: "command", command, ...extra });
  const prompts = [promptEvent, ...(contract.resetEvents ?? [startEvent])].map((event) => ({
    event,
    fields: run(blocksWhenMissing ? commands.guarded : commands.plain),
  }));
  if (tools === undefined) return prompts;

  const matcherFor = (isWanted: (kind: ToolKind) => boolean): string =>
    Object.entries(tools.kinds)
      .flatMap(([name, kind]) => (isWanted(kind) ? [name] : []))
      .join("|");
  const input = Object.fromEntries((tools.serverFields ?? []).map((field) => [field, `\${${field}}`]));
  const mcpHandler = { type: "mcp_tool", server: binaryName, tool: eventTool, input: { agent, ...input }, ...extra };
  const actions = [
    ...(tools.afterBatch ? [tools.afterBatch] : tools.after).map((event) => ({
      event,
      ...(tools.afterBatch
        ? {}
        : { matcher: matcherFor((kind) => kind !== "task" || tools.hasUnmarkedSubagents === true) }),
      oldMatcher: tools.oldMatcher,
      fields: tools.serverFields ? mcpHandler : run(commands.guarded),
    })),
    ...(tools.task
      ? [{ event: tools.task.event, matcher: matcherFor((kind) => kind === "task"), fields: run(commands.guarded) }]
      : []),
  ];
  return [...prompts, ...actions.map((handler) => (promptsOnly ? { ...handler, fields: undefined } : handler))];
};
