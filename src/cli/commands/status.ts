import * as Effect from "effect/Effect";
import { AgentSettingsFiles } from "../../layers/agent-settings.js";
import { lastHookFailure } from "../../layers/hook-failure.js";
import { connections } from "../../programs/setup.js";
import { status } from "../../programs/status.js";
import { earlierPoolWarning } from "../../rules/pools.js";
import type { Connection } from "../../schema/agents.js";
import type { Project } from "../../schema/project.js";
import { type CliCommand, defineCommand } from "../command.js";
import { flag } from "../options.js";
import { show } from "../output.js";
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

export const statusCommand: CliCommand = defineCommand(
  {
    name: "status",
    args: "",
    summary: "Show the scope, the file, the settings and connected agents",
    example: "status",
  },
  flag("json"),
  (json) =>
    Effect.gen(function* () {
      const found = yield* status;
      const agents = yield* Effect.provide(connections, AgentSettingsFiles);
      const hookFailure = yield* lastHookFailure;
      const rows = [
        `Scope     ${found.scope} (${kinds[found.kind]})`,
        `File      ${found.file}`,
        `Memories  ${found.count} of ${found.cap}${found.pinned > 0 ? `, ${found.pinned} pinned` : ""}`,
        ...settingRows(found.settings),
        ...agentRows(agents),
        ...(hookFailure
          ? [
              `Last hook failure: ${hookFailure.time}, ${hookFailure.agent}, in ${hookFailure.directory}`,
              hookFailure.message,
            ]
          : []),
      ];
      yield* show(
        json,
        { ...found, agents, hookFailure },
        {
          ok: true,
          rows,
          warnings: [...found.warnings, ...found.earlierPools.map(earlierPoolWarning)],
        },
      );
    }),
);
