import type { Command } from "../programs/chat/command.js";
import { binaryName } from "../schema/agents/setup.js";
import { optionsOf } from "./help.js";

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
