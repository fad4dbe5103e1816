import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { agentNamed, agents } from "../../schema/agents/known/index.js";
import type { Part, SetUp } from "../../schema/agents/setup.js";
import { type MemoryError, usage } from "../../schema/errors.js";
import { preview } from "../../schema/text/secrets.js";
import type { AgentSettings } from "../../services/AgentSettings.js";
import type { Reading } from "../../services/capabilities.js";
import { type Command, command, flag, takes } from "../chat/command.js";
import { okReport } from "../chat/reports.js";
import { parseSwitch } from "../chat/split-options.js";
import { missingRulesHints, teamStatus } from "../team/follow.js";
import { agentsInUse, type SetupOptions, setup } from "./setup.js";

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

const names = agents.map(({ name }) => name);

export const setupCommand: Command = command({
  name: "setup",
  args: takes("[AGENT...]", 0),
  summary: "Connect the agents named, or else those that you use",
  note: `AGENT: ${names.join(" ")}`,
  example: "setup codex",
  choices: names,
  options: {
    user: flag("For all of your projects, not only this one"),
    local: flag("For you alone in this project (claude, copilot)"),
    "prompts-only": flag("Recall on prompts, but not on the agent's actions"),
    remove: flag("Take the entries out again"),
    "dry-run": flag("Show what would change, and change nothing"),
  },
  run: ({ option, words }): Effect.Effect<SetUp, MemoryError, AgentSettings | Reading> =>
    Effect.gen(function* () {
      const choice = `Choose from ${names.join(", ")}.`;
      const unknown = words.find((word) => agentNamed(word.toLowerCase()) === undefined);
      if (unknown !== undefined) return yield* usage(`Unknown agent "${preview(unknown)}". ${choice}`);
      const forUser = yield* parseSwitch({ user: option("user"), local: option("local") });
      const options: SetupOptions = {
        scope: forUser === undefined ? "project" : forUser ? "user" : "local",
        remove: option("remove"),
        dryRun: option("dry-run"),
        promptsOnly: option("prompts-only"),
      };
      const named = Arr.dedupeWith(
        words.flatMap((word) => agentNamed(word.toLowerCase()) ?? []),
        Object.is,
      );
      const chosen = words.length > 0 ? named : yield* agentsInUse(options);
      return yield* chosen.length > 0 ? setup(chosen, options) : usage(`No agent was found, so name one. ${choice}`);
    }),
  report: (outcome, { option }) =>
    Effect.gen(function* () {
      const connected = agents.filter(
        ({ name }) => !option("remove") && outcome.changes.some(({ agent }) => agent === name),
      );
      const hints = connected.length > 0 ? yield* missingRulesHints(connected, yield* teamStatus) : [];
      return okReport(...rowsOf(outcome, option("remove")), ...hints);
    }),
});
