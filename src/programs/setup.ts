import * as Effect from "effect/Effect";
import { type Entry, hookEntry, jsonServerEntry } from "../rules/agents/entries.js";
import { commandLine, hookCommand, stepsAfter } from "../rules/agents/setup-steps.js";
import { tomlServerEntry } from "../rules/agents/toml-entry.js";
import { invalidSettings } from "../rules/settings-file.js";
import { type Agent, agents, type Connection, type Part, type SetUp, type SetupScope } from "../schema/agents.js";
import type { FileUnreadable, GitUnavailable, WriteError } from "../schema/errors.js";
import { AgentSettings } from "../services/AgentSettings.js";

export interface SetupOptions {
  readonly scope: SetupScope;
  readonly remove: boolean;
  readonly dryRun: boolean;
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
): Effect.Effect<ReadonlyArray<Target>, GitUnavailable, AgentSettings> =>
  Effect.gen(function* () {
    const settings = yield* AgentSettings;
    const launcher = yield* settings.launcher;
    return (yield* settings.filesOf(agent, scope)).map(({ part, file }) => {
      if (part === "hook" && agent !== "nanocoder") {
        const command = hookCommand(launcher, agent, settings.isWindows);
        return { part, file, command, entry: hookEntry(agent, command) };
      }
      // Nanocoder passes its environment, and so NANOCODER_DATA_DIR, only to a server whose entry has an `env`.
      const extra = agent === "nanocoder" ? { env: {} } : {};
      const entry = agent === "codex" ? tomlServerEntry(launcher) : jsonServerEntry(launcher, extra, shared);
      return { part, file, command: commandLine([...launcher, "mcp"], settings.isWindows), entry };
    });
  });

/** In a project these two read one .mcp.json. Claude Code's claim on our entry is its hook, and Nanocoder's is `env`. */
const sharer = (agent: Agent, scope: SetupScope): Agent | undefined =>
  scope === "user" ? undefined : agent === "claude" ? "nanocoder" : agent === "nanocoder" ? "claude" : undefined;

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
    (place) => Effect.map(partsIn(place.agent, place.scope), (parts) => ({ ...place, parts })),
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
    const plan = yield* Effect.forEach(yield* targetsOf(agent, scope, shared), (target) =>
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
    const stays = `The MCP server stays in .mcp.json for ${other}, until: nanocoder-memory setup ${other} --remove`;
    return {
      _tag: "SetUp",
      dryRun,
      changes: plan.map(({ part, realFile: file, action, command }) => ({ part, file, action, command })),
      steps: remove ? (shared ? [stays] : []) : stepsAfter(agent, scope, yield* settings.launcher),
    };
  });
