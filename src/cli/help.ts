import type { Command } from "../programs/chat/command.js";
import { commandGroups } from "../programs/chat/commands.js";
import { binaryName } from "../schema/agents/setup.js";

const json = { name: "json", help: "Print the result as JSON" };
const help = { name: "help", short: "h", help: "Show this help" };

/** A command's own options, and those that the binary adds. */
export const optionsOf = ({ options }: Command): Command["options"] => [...options, json, help];

export const usageOf = ({ name, options, args }: Command): string =>
  ["Usage:", binaryName, name, options.length > 0 ? "[OPTIONS]" : "", args.usage].filter(Boolean).join(" ");

export const commandHelp = (command: Command): string =>
  [
    command.summary,
    "",
    usageOf(command),
    "",
    ...optionsOf(command).map(
      ({ name, short, value, help }) =>
        `  ${`${short ? `-${short}, ` : ""}--${name} ${value ?? ""}`.padEnd(22)}${help}`,
    ),
    ...(command.note ? ["", command.note] : []),
    "",
    "Example:",
    `  ${binaryName} ${command.example}`,
  ].join("\n");

export const rootHelp: string = [
  "Project memory for coding agents. Save a fact once, and your agent is sent it",
  "whenever its work touches it.",
  "",
  `Usage: ${binaryName} [COMMAND]      With no command, lists the memories.`,
  ...commandGroups.flatMap(([title, commands]) => [
    "",
    `${title}:`,
    ...commands.map(({ name, alias, summary }) => `  ${(alias ? `${name}, ${alias}` : name).padEnd(12)}${summary}`),
  ]),
  "",
  "  COMMAND --help        Options and an example",
  "  --completions SHELL   A completion script for bash, zsh or fish",
  "  --version",
  "",
  "Example:",
  `  ${binaryName} remember --path 'ledger/**' "Amounts are whole cents."`,
  `  ${binaryName} recall --file ledger/sum.go`,
].join("\n");
