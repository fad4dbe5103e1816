import * as Effect from "effect/Effect";
import { agents } from "../../schema/agents/known/index.js";
import { binaryName } from "../../schema/agents/setup.js";
import { usage } from "../../schema/errors.js";
import { type Command, command, noArgs, takes } from "../chat/command.js";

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
    choices: agents.filter(({ hook }) => hook).map(({ name }) => name),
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
