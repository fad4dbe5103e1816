import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import {
  type Agent,
  binaryName,
  type Connection,
  type Launcher,
  type Place,
  type SetupScope,
  setupScopes,
} from "../../schema/agents.js";
import type { GitUnavailable } from "../../schema/errors.js";
import { parseJson } from "../../schema/text/json.js";
import { AgentSettings, type Target } from "../../services/AgentSettings.js";

export interface InstalledEntry extends Target {
  readonly text: string;
  /** The entry is there, but the agent ignores the file because it is not strict JSON. */
  readonly isIgnored: boolean;
}

/** Our entries in an agent's files. A shared server entry counts for this agent only if the agent's first entry is there too. */
export const installedEntries = Effect.fnUntraced(function* (
  agent: Agent,
  scope: SetupScope,
): Effect.fn.Return<ReadonlyArray<InstalledEntry>, GitUnavailable, AgentSettings> {
  const { read, targetsOf } = yield* AgentSettings;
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
export const agentsSharingServer = Effect.fnUntraced(function* (
  agent: Agent,
  scope: SetupScope,
): Effect.fn.Return<ReadonlyArray<Agent>, GitUnavailable, AgentSettings> {
  const { agents, place } = yield* AgentSettings;
  const fileOf = (one: Agent): Effect.Effect<string | undefined, GitUnavailable> =>
    Effect.map(place(one.variable), (at) => one.registrations(at, scope).find(({ part }) => part === "mcp")?.file);
  const own = yield* fileOf(agent);
  return yield* Effect.filter(agents, (other) =>
    Effect.map(fileOf(other), (file) => other !== agent && own !== undefined && file === own),
  );
});

/** The agents that will read an entry of ours, in this project or for the person. */
export const connections: Effect.Effect<ReadonlyArray<Connection>, GitUnavailable, AgentSettings> = Effect.gen(
  function* () {
    const { agents } = yield* AgentSettings;
    const all = yield* Effect.forEach(Arr.cartesian(agents, setupScopes), ([agent, scope]) =>
      Effect.map(installedEntries(agent, scope), (present) => ({
        agent: agent.name,
        scope,
        parts: present[0]?.isIgnored ? [] : present.filter(({ isIgnored }) => !isIgnored).map(({ part }) => part),
      })),
    );
    return all.filter(({ parts }) => parts.length > 0);
  },
);

export const savingHint =
  "Save a fact from the chat with :remember TEXT, ask the agent for some with :memory suggest, and manage them with :memory.";

const launcherSteps = ([, path]: Launcher, inProject: boolean): ReadonlyArray<string> => {
  const install = "Install nanocoder-memory globally and run setup again";
  if (path?.includes("_npx")) return [`The command points into npx's cache, which does not last. ${install}.`];
  return path && inProject ? [`The command holds a path of this computer. ${install} before you commit it.`] : [];
};

/** The setup command for a scope that the agent also reads when started in a subfolder. */
export const widerSetupCommand = (agent: Agent, place: Place): string =>
  `${binaryName} setup ${agent.name} ${agent.registrations(place, "local").length > 0 ? "--local" : "--user"}`;

/** The steps that the person must do by hand after `setup`. */
export const manualSteps = (
  agent: Agent,
  scope: SetupScope,
  launcher: Launcher,
  place: Place,
): ReadonlyArray<string> => {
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
