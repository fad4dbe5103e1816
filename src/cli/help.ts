import { commandGroups } from "../programs/commands/all.js";
import type { Command } from "../programs/commands/command.js";
import { binaryName } from "../schema/agents.js";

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

// @effect/cli's bash script loses track of the subcommand when the binary's name has a dash, and knows no aliases.

type Commands = ReadonlyArray<Command>;

const namesOf = ({ name, alias }: Command): ReadonlyArray<string> => (alias ? [name, alias] : [name]);

const valueCases = (commands: Commands): ReadonlyArray<string> =>
  commands
    .flatMap(optionsOf)
    .flatMap(({ name, short, value, choices = [] }) =>
      value ? [`    *:--${name}${short ? `|*:-${short}` : ""}) words="${choices.join(" ")}" ;;`] : [],
    );

const bash = (commands: Commands): ReadonlyArray<string> => [
  "_nanocoder_memory() {",
  "  local words",
  // biome-ignore-start lint/suspicious/noTemplateCurlyInString: these are the shell's own expansions
  '  case "$COMP_CWORD:${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD-1]}" in',
  `    1:*) words="${commands.flatMap(namesOf).join(" ")} --help --version --completions" ;;`,
  ...new Set(valueCases(commands)),
  ...commands.map((command) => {
    const words = [...(command.choices ?? []), ...optionsOf(command).map(({ name }) => `--${name}`)];
    return `    *:${namesOf(command).join(":*|*:")}:*) words="${words.join(" ")}" ;;`;
  }),
  "  esac",
  '  COMPREPLY=($(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}"))',
  // biome-ignore-end lint/suspicious/noTemplateCurlyInString: these are the shell's own expansions
  "}",
  `complete -o default -F _nanocoder_memory ${binaryName}`,
];

const fish = (commands: Commands): ReadonlyArray<string> =>
  commands.flatMap((command) => {
    const within = `complete -c ${binaryName} -n "__fish_seen_subcommand_from ${namesOf(command).join(" ")}"`;
    return [
      `complete -c ${binaryName} -n __fish_use_subcommand -f -a "${namesOf(command).join(" ")}" -d ${JSON.stringify(command.summary)}`,
      ...(command.choices ? [`${within} -f -a "${command.choices.join(" ")}"`] : []),
      ...optionsOf(command).map(({ name, short, value, help, choices }) => {
        const takes = choices ? ` -x -a "${choices.join(" ")}"` : value ? " -r" : "";
        return `${within} -l ${name}${short ? ` -s ${short}` : ""}${takes} -d ${JSON.stringify(help)}`;
      }),
    ];
  });

const zsh = (commands: Commands): ReadonlyArray<string> => [
  "(( $+functions[compdef] )) || { autoload -U compinit && compinit; }",
  "autoload -U bashcompinit && bashcompinit",
  ...bash(commands),
];

export const completionScript = (shell: string, commands: Commands): string | undefined =>
  new Map(Object.entries({ bash, zsh, fish })).get(shell)?.(commands).join("\n");
