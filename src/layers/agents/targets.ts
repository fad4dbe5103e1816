import type { Launcher, Place, Registration, SetupScope } from "../../schema/agents.js";
import type { Entry, Target, TargetOptions } from "../../services/AgentSettings.js";
import { parseSettingsFile, removeAt, setAt } from "../settings/json-edit.js";
import type { KnownAgent } from "./formats/description.js";
import { commandLine, hookCommands, withoutShell } from "./hook-command.js";
import { handlersOf, hookEntry, pluginEntry } from "./hook-entries.js";
import { jsonServerEntry, tomlServerEntry } from "./server-entries.js";

/** Some files need a key such as "version". We add it right after a section that we create, and remove it only from there. */
const withRequiredKey = (entry: Entry, requiredKey: Registration["requiredKey"]): Entry => {
  if (requiredKey === undefined) return entry;
  const [key, value] = requiredKey;
  const keysOf = (text: string): ReadonlyArray<string> => Object.keys(parseSettingsFile(text) ?? {});
  return {
    ...entry,
    add: (text) => {
      const added = entry.add(text);
      return keysOf(added).length > keysOf(text).length && !keysOf(text).includes(key)
        ? setAt(added, [key], value)
        : added;
    },
    remove: (text) => {
      const before = keysOf(text)[keysOf(text).indexOf(key) - 1];
      const isOurs = before !== undefined && !keysOf(entry.remove(text)).includes(before);
      return entry.remove(isOurs ? removeAt(text, [key]) : text);
    },
  };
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
