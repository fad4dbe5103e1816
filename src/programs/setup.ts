import * as Effect from "effect/Effect";
import type { Agent } from "../rules/agents/description.js";
import { type Entry, hookEntry, jsonServerEntry } from "../rules/agents/entries.js";
import { handlersOf } from "../rules/agents/handlers.js";
import { agentNamed, agents } from "../rules/agents/known/index.js";
import { commandLine, hookCommands, stepsAfter } from "../rules/agents/setup-steps.js";
import { tomlServerEntry } from "../rules/agents/toml-entry.js";
import { invalidSettings } from "../rules/text/settings-file.js";
import type { Connection, Part, SetUp, SetupScope } from "../schema/agents.js";
import type { FileUnreadable, GitUnavailable, WriteError } from "../schema/errors.js";
import { textOf } from "../schema/json.js";
import { AgentSettings } from "../services/AgentSettings.js";

export interface SetupOptions {
  readonly scope: SetupScope;
  readonly remove: boolean;
  readonly dryRun: boolean;
  readonly promptsOnly?: boolean;
}

interface Target {
  readonly part: Part;
  readonly file: string;
  readonly command: string;
  readonly entry: Entry;
}

const targetsOf = (
  agent: Agent,
  scope: SetupScope,
  shared = false,
  promptsOnly = false,
): Effect.Effect<ReadonlyArray<Target>, GitUnavailable, AgentSettings> =>
  Effect.gen(function* () {
    const settings = yield* AgentSettings;
    const launcher = yield* settings.launcher;
    const place = yield* settings.place(agent.variable);
    return agent.registrations(place, scope).map(({ part, file, extra = {} }) => {
      if (part === "hook" && agent.hook) {
        const commands = hookCommands(launcher, agent, settings.isWindows);
        const handlers = handlersOf(agent.name, agent.hook, commands, extra, promptsOnly);
        return {
          part,
          file,
          command: textOf(handlers[0]?.fields?.command),
          entry: hookEntry(agent.name, handlers, commands.plain),
        };
      }
      const entry = file.endsWith(".toml")
        ? tomlServerEntry(launcher, extra)
        : jsonServerEntry(launcher, extra, shared);
      return { part, file, command: commandLine([...launcher, "mcp"], settings.isWindows), entry };
    });
  });

const sharer = (agent: Agent, scope: SetupScope): Agent | undefined =>
  scope === "user" ? undefined : agentNamed(agent.sharesWith);

const partsIn = (agent: Agent, scope: SetupScope): Effect.Effect<ReadonlyArray<Part>, GitUnavailable, AgentSettings> =>
  Effect.gen(function* () {
    const { read } = yield* AgentSettings;
    const targets = yield* targetsOf(agent, scope);
    const present = yield* Effect.filter(targets, ({ file, entry }) =>
      Effect.match(read(file), { onFailure: () => false, onSuccess: entry.isIn }),
    );
    return sharer(agent, scope) && present[0] !== targets[0] ? [] : present.map(({ part }) => part);
  });

/** The agents whose settings hold an entry of ours, in this project or for the user. */
export const connections: Effect.Effect<ReadonlyArray<Connection>, GitUnavailable, AgentSettings> = Effect.map(
  Effect.forEach(
    agents.flatMap((agent) => [{ agent, scope: "project" } as const, { agent, scope: "user" } as const]),
    ({ agent, scope }) => Effect.map(partsIn(agent, scope), (parts) => ({ agent: agent.name, scope, parts })),
  ),
  (all) => all.filter(({ parts }) => parts.length > 0),
);

/** Registers the hook and the MCP server with an agent, or takes them out. If one file is invalid, none is written. */
export const setup = (agent: Agent, options: SetupOptions): Effect.Effect<SetUp, WriteError, AgentSettings> =>
  Effect.gen(function* () {
    const { scope, remove, dryRun } = options;
    const settings = yield* AgentSettings;
    const edited = ({ file, entry }: Target, text: string): Effect.Effect<string, FileUnreadable> =>
      entry.isValid(text)
        ? Effect.succeed((remove ? entry.remove : entry.add)(text))
        : invalidSettings(file, entry.format);

    const other = sharer(agent, scope);
    const shared = other !== undefined && (yield* partsIn(other, scope)).length > 0;
    const plan = yield* Effect.forEach(yield* targetsOf(agent, scope, shared, options.promptsOnly), (target) =>
      Effect.gen(function* () {
        const realFile = yield* settings.locate(target.file);
        const text = yield* settings.read(realFile);
        const change = remove ? "removed" : target.entry.isIn(text) ? "updated" : "added";
        return { ...target, realFile, action: (yield* edited(target, text)) === text ? "unchanged" : change } as const;
      }),
    );
    // Two entries can share a file, and the one added last has to go first for its bytes to come back.
    for (const target of remove ? plan.toReversed() : plan) {
      if (!dryRun && target.action !== "unchanged") yield* settings.edit(target.file, (text) => edited(target, text));
    }
    const stays = `The MCP server stays in .mcp.json for ${other?.name}, until: nanocoder-memory setup ${other?.name} --remove`;
    return {
      _tag: "SetUp" as const,
      dryRun,
      changes: plan.map(({ part, realFile: file, action, command }) => ({ part, file, action, command })),
      steps: remove ? (shared ? [stays] : []) : stepsAfter(agent, scope, yield* settings.launcher),
    };
  }).pipe(Effect.withSpan("setup"));
