import type { Launcher, Place, Registration, SetupScope } from "../../schema/agents.js";
import type { ToolKind } from "../../schema/recall/tool-calls.js";
import type { Fields } from "../../schema/text/json.js";
import type { Target, TargetOptions } from "../../services/AgentSettings.js";
import type { HookContract, KnownAgent } from "./formats/description.js";
import { startEvent } from "./formats/hook-events.js";
import { commandLine, hookCommands, withoutShell } from "./hook-command.js";
import { type Handler, hookEntry, jsonServerEntry, withRequiredKey } from "./json-entries.js";
import { pluginEntry, tomlServerEntry } from "./other-entries.js";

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

/** Our entries in an agent's files, each with its command line and the means to edit it. */
export const targetsOf = (
  agent: KnownAgent,
  scope: SetupScope,
  place: Place,
  launcher: Launcher,
  { shared = false, promptsOnly = false }: TargetOptions,
): ReadonlyArray<Target> => {
  const isWindows = place.platform === "win32";
  const targetOf = (registration: Registration): Pick<Target, "command" | "entry"> => {
    const { part, file, extra = {}, plugin } = registration;
    if (part === "mcp" || agent.hook === undefined) {
      // A file that may be committed is the same on every system.
      const direct = withoutShell(launcher, isWindows && (scope !== "project" || registration.isOwnServer === true));
      const entry = file.endsWith(".toml")
        ? tomlServerEntry(direct, extra)
        : jsonServerEntry(direct, registration, shared);
      return { command: commandLine([...direct, "mcp"], isWindows), entry };
    }
    const commands = hookCommands(launcher, agent, isWindows);
    if (plugin !== undefined)
      return { command: commands.plain, entry: pluginEntry([...launcher, "hook", agent.name], plugin, promptsOnly) };
    const handlers = handlersOf(agent.hook, commands.guarded, extra, promptsOnly);
    return { command: commands.guarded, entry: hookEntry(agent.name, handlers, commands, agent.hook.isFlat) };
  };
  return agent.registrations(place, scope).map((registration) => {
    const { command, entry } = targetOf(registration);
    return { ...registration, command, entry: withRequiredKey(entry, registration.requiredKey) };
  });
};
