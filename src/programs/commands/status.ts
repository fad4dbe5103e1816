import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { says } from "../../rules/reports.js";
import { earlierPoolWarning } from "../../rules/store/pools.js";
import { counted } from "../../rules/text/text.js";
import type { Connection, HookFailure } from "../../schema/agents.js";
import type { Project } from "../../schema/project.js";
import { AgentSettings } from "../../services/AgentSettings.js";
import { GlobalStore } from "../../services/GlobalStore.js";
import { connections } from "../setup.js";
import { status } from "../status.js";
import { waitingChanges } from "../sync.js";
import type { Command } from "./command.js";
import { command } from "./command.js";
import { settingRows } from "./config.js";
import { partNames } from "./setup.js";

const kinds: Readonly<Record<Project["kind"], string>> = {
  origin: "git origin",
  repository: "git repository with no origin",
  directory: "not a git repository",
};

const agentRows = (agents: ReadonlyArray<Connection>): ReadonlyArray<string> => [
  agents.length === 0 ? "Agents    none. Connect one with: nanocoder-memory setup AGENT" : "Agents",
  ...agents.map(
    ({ agent, scope, parts }) =>
      `  ${agent.padEnd(10)}${scope.padEnd(10)}${parts.map((part) => partNames[part]).join(", ")}`,
  ),
];

const failureRows = (failure: HookFailure | null): ReadonlyArray<string> =>
  failure ? [`Last hook failure: ${failure.time}, ${failure.agent}, in ${failure.directory}`, failure.message] : [];

export const statusCommand: Command = command({
  name: "status",
  args: "",
  summary: "Show the scope, the file, the settings and connected agents",
  example: "status",
  options: {},
  run: () =>
    Effect.gen(function* () {
      const found = yield* status;
      const global = yield* Effect.either((yield* GlobalStore).read);
      const globalWarnings = Either.isLeft(global) ? [global.left.message] : global.right.warnings;
      return {
        ...found,
        warnings: [...found.warnings, ...globalWarnings, ...(yield* waitingChanges)],
        globalCount: Either.isLeft(global) ? 0 : global.right.memories.length,
        agents: yield* connections,
        hookFailure: yield* (yield* AgentSettings).lastHookFailure,
      };
    }),
  report: (found) =>
    Effect.succeed({
      ...says(
        `Scope     ${found.scope} (${kinds[found.kind]})`,
        `File      ${found.file}`,
        `Memories  ${found.count} of ${found.cap}${found.pinned > 0 ? `, ${found.pinned} pinned` : ""}`,
        ...(found.globalCount > 0 ? [`Global    ${counted(found.globalCount)}`] : []),
        ...settingRows(found.settings),
        ...agentRows(found.agents),
        ...failureRows(found.hookFailure),
      ),
      warnings: [...found.warnings, ...found.earlierPools.map(earlierPoolWarning)],
    }),
});
