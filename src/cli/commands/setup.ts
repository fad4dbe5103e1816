import * as Options from "@effect/cli/Options";
import * as Effect from "effect/Effect";
import { AgentSettingsFiles } from "../../layers/agent-settings.js";
import { setup } from "../../programs/setup.js";
import { says } from "../../rules/reports.js";
import { preview } from "../../rules/secrets.js";
import { agents, type Part, type SetUp } from "../../schema/agents.js";
import { BadUsage } from "../../schema/errors.js";
import { type CliCommand, defineCommand } from "../command.js";
import { flag } from "../options.js";
import { show } from "../output.js";

export const partNames: Readonly<Record<Part, string>> = { hook: "hook", mcp: "MCP server" };

const rowsOf = ({ dryRun, changes, steps }: SetUp, remove: boolean): ReadonlyArray<string> => [
  ...changes.flatMap(({ part, file, action, command }) => {
    const state =
      action === "unchanged"
        ? remove
          ? "needed no change"
          : "is already there"
        : `${dryRun ? "would be" : "was"} ${action}`;
    return [`The ${partNames[part]} ${state}: ${file}`, ...(remove ? [] : [`  ${command}`])];
  }),
  ...(dryRun ? ["Nothing was changed."] : steps.length > 0 ? ["", ...steps] : []),
];

export const setupCommand: CliCommand = defineCommand(
  {
    name: "setup",
    args: "AGENT",
    summary: "Connect claude, codex, gemini or nanocoder",
    example: "setup codex",
    choices: agents,
  },
  Options.all({ user: flag("user"), remove: flag("remove"), dryRun: flag("dry-run"), json: flag("json") }),
  ({ user, json, ...options }, [name = ""]) =>
    Effect.gen(function* () {
      const agent = agents.find((known) => known === name.toLowerCase());
      if (agent === undefined) {
        return yield* new BadUsage({ message: `Unknown agent "${preview(name)}". Choose from ${agents.join(", ")}.` });
      }
      const outcome = yield* setup(agent, { ...options, scope: user ? "user" : "project" });
      yield* show(json, outcome, says(...rowsOf(outcome, options.remove)));
    }).pipe(Effect.provide(AgentSettingsFiles)),
);
