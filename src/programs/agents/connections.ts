import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import type { Agent, Registration } from "../../schema/agents/description.js";
import { agents } from "../../schema/agents/known/index.js";
import { type Connection, type SetupScope, setupScopes } from "../../schema/agents/setup.js";
import type { GitUnavailable } from "../../schema/errors.js";
import { parseJson } from "../../schema/text/json.js";
import { AgentSettings } from "../../services/AgentSettings.js";
import { type Entry, hookEntry, jsonServerEntry, withCompanion } from "./entries.js";
import { handlersOf } from "./handlers.js";
import { pluginEntry } from "./plugin-entry.js";
import { commandLine, hookCommands, withoutShell } from "./setup-steps.js";
import { tomlServerEntry } from "./toml-entry.js";

/** A registration, with its command line and the entry that edits its file. */
export interface Target extends Registration {
  readonly command: string;
  readonly entry: Entry;
}

interface Variant {
  /** Another agent needs the server's entry too. */
  readonly shared?: boolean;
  readonly promptsOnly?: boolean | undefined;
}

export const targetsOf = (
  agent: Agent,
  scope: SetupScope,
  { shared = false, promptsOnly = false }: Variant = {},
): Effect.Effect<ReadonlyArray<Target>, GitUnavailable, AgentSettings> =>
  Effect.gen(function* () {
    const { isWindows, ...settings } = yield* AgentSettings;
    const launcher = yield* settings.launcher;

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
      return {
        command: commands.guarded,
        entry: hookEntry(agent.name, handlers, commands, agent.hook.isFlat),
      };
    };
    return agent.registrations(yield* settings.place(agent.variable), scope).map((registration) => {
      const { command, entry } = targetOf(registration);
      return { ...registration, command, entry: withCompanion(entry, registration.companion) };
    });
  });

export interface InstalledEntry extends Target {
  readonly text: string;
  /** The entry is there, but the agent ignores the file because it is not strict JSON. */
  readonly isIgnored: boolean;
}

/** Our entries in an agent's files. A shared server entry counts for this agent only if the agent's first entry is there too. */
export const installedEntries = (
  agent: Agent,
  scope: SetupScope,
): Effect.Effect<ReadonlyArray<InstalledEntry>, GitUnavailable, AgentSettings> =>
  Effect.gen(function* () {
    const { read } = yield* AgentSettings;
    const found = yield* Effect.forEach(yield* targetsOf(agent, scope), (target) =>
      Effect.map(
        Effect.orElseSucceed(read(target.file), () => ""),
        (text) => ({
          ...target,
          text,
          isIgnored: target.isStrict === true && parseJson(text) === undefined,
        }),
      ),
    );
    const present = found.filter(({ entry, text }) => entry.isIn(text));
    return present[0] !== found[0] && (yield* agentsSharingServer(agent, scope)).length > 0 ? [] : present;
  });

/** The other agents that read this one's server entry. */
export const agentsSharingServer = (
  agent: Agent,
  scope: SetupScope,
): Effect.Effect<ReadonlyArray<Agent>, GitUnavailable, AgentSettings> =>
  Effect.gen(function* () {
    const { place } = yield* AgentSettings;
    const fileOf = (one: Agent): Effect.Effect<string | undefined, GitUnavailable> =>
      Effect.map(place(one.variable), (at) => one.registrations(at, scope).find(({ part }) => part === "mcp")?.file);
    const own = yield* fileOf(agent);
    return yield* Effect.filter(agents, (other) =>
      Effect.map(fileOf(other), (file) => other !== agent && own !== undefined && file === own),
    );
  });

/** The agents that will read an entry of ours, in this project or for the person. */
export const connections: Effect.Effect<ReadonlyArray<Connection>, GitUnavailable, AgentSettings> = Effect.map(
  Effect.forEach(Arr.cartesian(agents, setupScopes), ([agent, scope]) =>
    Effect.map(installedEntries(agent, scope), (present) => ({
      agent: agent.name,
      scope,
      parts: present[0]?.isIgnored ? [] : present.filter(({ isIgnored }) => !isIgnored).map(({ part }) => part),
    })),
  ),
  (all) => all.filter(({ parts }) => parts.length > 0),
);
