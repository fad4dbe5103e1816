import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { isString } from "effect/Predicate";
import {
  type Agent,
  binaryName,
  oldSetupMessage,
  type Readiness,
  type SetupScope,
  setupCommandFor,
  setupScopes,
} from "../../schema/agents.js";
import type { GitUnavailable } from "../../schema/errors.js";
import { AgentSettings } from "../../services/AgentSettings.js";
import { type InstalledEntry, installedEntries, widerSetupCommand } from "./connections.js";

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
