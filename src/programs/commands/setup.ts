import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { agentNames, binaryName, type Part, type SetUp } from "../../schema/agents.js";
import { type MemoryError, usage } from "../../schema/errors.js";
import { preview } from "../../schema/text/secrets.js";
import { AgentSettings } from "../../services/AgentSettings.js";
import type { Reading } from "../../services/capabilities.js";
import { agentsInUse, type SetupOptions, setup } from "../setup/setup.js";
import { missingRulesHints, teamStatus } from "../team/status.js";
import { type Command, command, flag, noArgs, takes } from "./command.js";
import { okReport } from "./reports.js";
import { parseSwitch } from "./split-options.js";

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

export const setupCommand: Command = command({
  name: "setup",
  args: takes("[AGENT...]", 0),
  summary: "Connect the agents named, or else those that you use",
  note: `AGENT: ${agentNames.join(" ")}`,
  example: "setup codex",
  choices: agentNames,
  options: {
    user: flag("For all of your projects, not only this one"),
    local: flag("For you alone in this project (claude, copilot)"),
    "prompts-only": flag("Recall on prompts, but not on the agent's actions"),
    remove: flag("Take the entries out again"),
    "dry-run": flag("Show what would change, and change nothing"),
  },
  run: ({ option, words }): Effect.Effect<SetUp, MemoryError, AgentSettings | Reading> =>
    Effect.gen(function* () {
      const { agents } = yield* AgentSettings;
      const agentNamed = (word: string) => agents.find(({ name }) => name === word.toLowerCase());
      const choice = `Choose from ${agentNames.join(", ")}.`;
      const unknown = words.find((word) => agentNamed(word) === undefined);
      if (unknown !== undefined) return yield* usage(`Unknown agent "${preview(unknown)}". ${choice}`);
      const forUser = yield* parseSwitch({ user: option("user"), local: option("local") });
      const options: SetupOptions = {
        scope: forUser === undefined ? "project" : forUser ? "user" : "local",
        remove: option("remove"),
        dryRun: option("dry-run"),
        promptsOnly: option("prompts-only"),
      };
      const named = Arr.dedupeWith(
        words.flatMap((word) => agentNamed(word) ?? []),
        Object.is,
      );
      const chosen = words.length > 0 ? named : yield* agentsInUse(options);
      return yield* chosen.length > 0 ? setup(chosen, options) : usage(`No agent was found, so name one. ${choice}`);
    }),
  report: (outcome, { option }) =>
    Effect.gen(function* () {
      const { agents } = yield* AgentSettings;
      const connected = agents.filter(
        ({ name }) => !option("remove") && outcome.changes.some(({ agent }) => agent === name),
      );
      const hints = connected.length > 0 ? yield* missingRulesHints(connected, yield* teamStatus) : [];
      return okReport(...rowsOf(outcome, option("remove")), ...hints);
    }),
});

/** These commands run from their own bundles. Only a request for help or a malformed call reaches this definition. */
const frontEnd = (about: Pick<Command, "name" | "args" | "summary" | "example" | "choices" | "note">): Command =>
  command({
    ...about,
    options: {},
    run: () => usage(`Run it as: ${binaryName} ${about.example}`),
    report: Effect.succeed,
  });

export const frontEndCommands: ReadonlyArray<Command> = [
  frontEnd({
    name: "hook",
    args: takes("AGENT", 1, 1),
    summary: "Answer an agent's hook (see setup)",
    example: "hook codex",
    choices: agentNames,
  }),
  frontEnd({
    name: "acp",
    args: takes("-- COMMAND...", 1),
    summary: "Add memory between an editor and an ACP agent",
    example: "acp -- nanocoder --acp",
  }),
  frontEnd({
    name: "mcp",
    args: noArgs,
    summary: "Serve MCP on standard input and output (see setup)",
    note: "It serves its working directory, or the one in: mcp --project FOLDER",
    example: "mcp",
  }),
];
