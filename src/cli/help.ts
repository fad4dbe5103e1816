import type { CliCommand } from "./command.js";
import { optionHelp } from "./options.js";
import { binaryName } from "./version.js";

export const usageOf = ({ name, options, args }: CliCommand): string =>
  ["Usage:", binaryName, name, options.length > 1 ? "[OPTIONS]" : "", args].filter(Boolean).join(" ");

export const commandHelp = (command: CliCommand): string =>
  [
    command.summary,
    "",
    usageOf(command),
    "",
    ...command.options.map(({ name }) => {
      const { short, value, help } = optionHelp.get(name) ?? {};
      return `  ${`${short ? `-${short}, ` : ""}--${name} ${value ?? ""}`.padEnd(22)}${help}`;
    }),
    "",
    "Example:",
    `  ${binaryName} ${command.example}`,
  ].join("\n");

export const rootHelp = (commands: ReadonlyArray<CliCommand>): string =>
  [
    "Project memory for coding agents: save a fact once, and it is recalled whenever",
    "a prompt touches it.",
    "",
    `Usage: ${binaryName} [COMMAND]      With no command, lists the memories.`,
    "",
    ...commands.map(({ name, alias, summary }) => `  ${(alias ? `${name}, ${alias}` : name).padEnd(12)}${summary}`),
    "",
    "  COMMAND --help        Options and an example",
    "  --completions SHELL   A completion script for bash, zsh or fish",
    "  --version",
    "",
    "Example:",
    `  ${binaryName} remember "The auth module uses Clerk."`,
    `  ${binaryName} recall "fix auth"`,
  ].join("\n");
