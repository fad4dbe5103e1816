import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { isString } from "effect/Predicate";
import {
  type Agent,
  binaryName,
  type Connection,
  oldSetupMessage,
  type Place,
  type Readiness,
  type SetupScope,
  setupCommandFor,
  setupScopes,
} from "../../schema/agents.js";
import type { GitUnavailable } from "../../schema/errors.js";
import { parseJson } from "../../schema/text/json.js";
import { AgentSettings, type Target } from "../../services/AgentSettings.js";

interface InstalledEntry extends Target {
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

/** The setup command for a scope that the agent also reads when started in a subfolder. */
export const widerSetupCommand = (agent: Agent, place: Place): string =>
  `${binaryName} setup ${agent.name} ${agent.registrations(place, "local").length > 0 ? "--local" : "--user"}`;

/** Why an installed hook would not run for a prompt typed in this folder, or undefined if it would. */
const findObstacle = Effect.fnUntraced(function* (
  owner: Agent,
  scope: SetupScope,
  hook: InstalledEntry,
  isOwn: boolean,
) {
  const settings = yield* AgentSettings;
  const program = hook.entry.commandIn?.(hook.text);
  if (isOwn && hook.isIgnored) return `Make ${hook.file} strict JSON, with no comment.`;
  if (settings.hooksIn(hook.text).areDisabled) return `Take disableAllHooks out of ${hook.file}`;
  if (program && !(yield* settings.canRun(program))) {
    return `${program} is not found. Run: ${setupCommandFor(owner.name, scope)}`;
  }
  if (!isOwn || !hook.isRootOnly || (yield* settings.isAtRoot)) return undefined;
  return `Start it in the project's root, or run: ${widerSetupCommand(owner, yield* settings.place(owner.variable))}`;
});

const readinessOf = Effect.fnUntraced(function* (agent: Agent, isEnabled: boolean) {
  const settings = yield* AgentSettings;
  const calls = yield* Effect.forEach(agent.hasOwnMemory ? [agent.name, "acp"] : [agent.name], settings.lastCall);
  const lastCalled = calls.filter(isString).sort().at(-1) ?? null;
  const verdict = (recalls: Readiness["recalls"], todo?: string): Readiness => ({
    agent: agent.name,
    recalls,
    ...(todo ? { todo } : {}),
    lastCalled,
  });
  if (!isEnabled) return verdict("no", `Memory is off. Run: ${binaryName} config enabled true`);
  const [oldScope] = yield* Effect.filter(setupScopes, (scope) =>
    Effect.map(installedEntries(agent, scope), (entries) => entries.some(({ text }) => settings.hooksIn(text).areOld)),
  );
  const upgrade = oldScope && oldSetupMessage(agent.name, oldScope);
  if (agent.hasOwnMemory) {
    return verdict(
      "unproven",
      upgrade ??
        `It recalls if it has /remember built in, or behind the bridge. See: ${binaryName} setup ${agent.name}`,
    );
  }
  const sources = [
    ...setupScopes.map((scope) => [agent, scope] as const),
    ...Arr.cartesian(
      settings.agents.filter(({ name }) => name === "claude"),
      agent.runsClaudeHooks ?? [],
    ),
  ];
  const obstacles: Array<string> = [];
  for (const [owner, scope] of sources) {
    const hook = (yield* installedEntries(owner, scope)).find(({ part }) => part === "hook");
    if (hook === undefined) continue;
    const obstacle = yield* findObstacle(owner, scope, hook, owner === agent);
    if (obstacle !== undefined) obstacles.push(obstacle);
    else {
      // Only a past call proves that the person has trusted the folder and approved the hook.
      return lastCalled
        ? verdict("yes", upgrade)
        : verdict("unproven", upgrade ?? agent.steps(scope !== "user", yield* settings.launcher)[0]);
    }
  }
  return verdict("no", obstacles[0] ?? `Run: ${binaryName} setup ${agent.name}`);
});

/** For each agent, whether a prompt typed in this folder would get memories. */
export const readiness = (isEnabled: boolean): Effect.Effect<ReadonlyArray<Readiness>, GitUnavailable, AgentSettings> =>
  Effect.flatMap(AgentSettings, ({ agents }) => Effect.forEach(agents, (agent) => readinessOf(agent, isEnabled))).pipe(
    Effect.withSpan("readiness"),
  );
