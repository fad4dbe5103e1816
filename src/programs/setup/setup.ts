import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { type Agent, binaryName, type Launcher, type Place, type SetUp, type SetupScope } from "../../schema/agents.js";
import { type BadUsage, type FileUnreadable, invalidSettings, usage, type WriteError } from "../../schema/errors.js";
import { parseJson } from "../../schema/text/json.js";
import { AgentSettings, type Target } from "../../services/AgentSettings.js";
import { agentsSharingServer, installedEntries, widerSetupCommand } from "./connections.js";

export interface SetupOptions {
  readonly scope: SetupScope;
  readonly remove: boolean;
  readonly dryRun: boolean;
  readonly promptsOnly?: boolean;
}

const savingHint =
  "Save a fact from the chat with :remember TEXT, ask the agent for some with :memory suggest, and manage them with :memory.";

const launcherSteps = ([, path]: Launcher, inProject: boolean): ReadonlyArray<string> => {
  const install = "Install nanocoder-memory globally and run setup again";
  if (path?.includes("_npx")) return [`The command points into npx's cache, which does not last. ${install}.`];
  return path && inProject ? [`The command holds a path of this computer. ${install} before you commit it.`] : [];
};

/** The steps that the person must do by hand after `setup`. */
const manualSteps = (agent: Agent, scope: SetupScope, launcher: Launcher, place: Place): ReadonlyArray<string> => {
  const [first] = agent.registrations(place, scope);
  return [
    ...launcherSteps(launcher, scope === "project"),
    ...agent.steps(scope !== "user", launcher),
    ...(first?.isRootOnly
      ? [
          `${agent.title} ignores these settings when it starts in a subfolder. For that, use: ${widerSetupCommand(agent, place)}`,
        ]
      : []),
    ...(scope === "local" ? [`Have git ignore ${first?.file}, if it does not yet.`] : []),
  ];
};

const applyEdit = ({ file, entry }: Target, remove: boolean, text: string): Effect.Effect<string, FileUnreadable> =>
  entry.isValid(text) ? Effect.succeed((remove ? entry.remove : entry.add)(text)) : invalidSettings(file, entry.format);

const setUpOne = Effect.fnUntraced(function* (agent: Agent, { scope, remove, dryRun, promptsOnly }: SetupOptions) {
  const settings = yield* AgentSettings;
  const others = yield* Effect.filter(yield* agentsSharingServer(agent, scope), (other) =>
    Effect.map(installedEntries(other, scope), Arr.isNonEmptyReadonlyArray),
  );
  const targets = yield* settings.targetsOf(agent, scope, { shared: others.length > 0, promptsOnly });
  if (targets.length === 0)
    return yield* usage(`${agent.title} has no untracked settings in a project. Use --user instead.`);
  const plan = yield* Effect.forEach(targets, (target) =>
    Effect.gen(function* () {
      const realFile = yield* settings.locate(target.file);
      const text = yield* settings.read(realFile);
      const after = yield* applyEdit(target, remove, text);
      const change = remove ? "removed" : target.entry.isIn(text) ? "updated" : "added";
      return { ...target, realFile, after, action: after === text ? "unchanged" : change } as const;
    }),
  );
  // Two entries can share a file. Removing them in reverse order restores its original bytes.
  for (const target of remove ? plan.toReversed() : plan) {
    if (!dryRun && target.action !== "unchanged")
      yield* settings.edit(target.file, (text) => applyEdit(target, remove, text));
  }
  const names = others.map(({ name }) => name).join(" ");
  const sharedServerNotes =
    others.length > 0
      ? [`The MCP server stays in .mcp.json for ${names}, until: ${binaryName} setup ${names} --remove`]
      : [];
  const strictJsonNotes = plan
    .filter(({ isStrict, after }) => isStrict && parseJson(after) === undefined)
    .map(({ file }) => `${agent.title} ignores ${file} until it is strict JSON, with no comment.`);
  const ignored =
    scope === "project" && !remove
      ? yield* Effect.filter(
          new Set(plan.filter(({ isOwnServer }) => !isOwnServer).map(({ file }) => file)),
          settings.isIgnoredByGit,
        )
      : [];
  return {
    changes: plan.map(({ part, realFile: file, action, command }) => ({
      agent: agent.name,
      part,
      file,
      action,
      command,
    })),
    steps: remove
      ? sharedServerNotes
      : [
          ...strictJsonNotes,
          ...ignored.map((file) => `Git ignores ${file}, so your teammates will not get it.`),
          ...manualSteps(agent, scope, yield* settings.launcher, yield* settings.place(agent.variable)),
        ],
  };
});

/** Registers the hook and the MCP server with agents, or takes them out. If one file is invalid, none is written. */
export const setup = Effect.fn("setup")(function* (
  chosen: ReadonlyArray<Agent>,
  options: SetupOptions,
): Effect.fn.Return<SetUp, WriteError | BadUsage, AgentSettings> {
  const { dryRun, remove } = options;
  const planned = yield* Effect.forEach(chosen, (agent) => setUpOne(agent, { ...options, dryRun: true }));
  const done = dryRun
    ? planned
    : yield* Effect.forEach(remove ? chosen.toReversed() : chosen, (agent) => setUpOne(agent, options));
  const steps = (remove ? done.slice(-1) : done).flatMap(({ steps }) => steps);
  return {
    _tag: "SetUp" as const,
    dryRun,
    changes: done.flatMap(({ changes }) => changes),
    steps: [...new Set(steps), ...(!remove && chosen.some(({ hasOwnMemory }) => !hasOwnMemory) ? [savingHint] : [])],
  };
});

/** The default agents for `setup`: those that are connected and, unless it removes, those that the person has used. */
export const agentsInUse = Effect.fnUntraced(function* ({ scope, remove }: SetupOptions) {
  const settings = yield* AgentSettings;
  const isInUse = Effect.fnUntraced(function* (agent: Agent) {
    const place = yield* settings.place(agent.variable);
    const isConnected = (yield* installedEntries(agent, scope)).length > 0;
    if (remove || isConnected) return isConnected;
    // Our own settings are in Nanocoder's folder, so its existence proves nothing.
    return (
      !agent.hasOwnMemory &&
      agent.registrations(place, scope).length > 0 &&
      (yield* settings.exists(agent.folder(place)))
    );
  });
  return yield* Effect.filter(settings.agents, isInUse);
});
