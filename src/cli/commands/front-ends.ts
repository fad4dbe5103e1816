import * as Options from "@effect/cli/Options";
import { hookAgents } from "../../schema/agents.js";
import { BadUsage } from "../../schema/errors.js";
import { type About, type CliCommand, defineCommand } from "../command.js";
import { binaryName } from "../version.js";

/** These run from bundles of their own. Only a call for help, or a malformed one, comes here. */
const frontEnd = (about: About): CliCommand =>
  defineCommand(about, Options.none, () => new BadUsage({ message: `Run it as: ${binaryName} ${about.example}` }));

export const frontEndCommands: ReadonlyArray<CliCommand> = [
  frontEnd({
    name: "hook",
    args: "AGENT",
    summary: "Answer a prompt hook of claude, codex or gemini (see setup)",
    example: "hook codex",
    choices: hookAgents,
  }),
  frontEnd({
    name: "acp",
    args: "-- COMMAND...",
    summary: "Add memory between an editor and an ACP agent",
    example: "acp -- nanocoder --acp",
  }),
  frontEnd({ name: "mcp", args: "", summary: "Serve MCP on standard input and output (see setup)", example: "mcp" }),
];
