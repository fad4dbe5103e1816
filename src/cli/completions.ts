import type { CliCommand } from "./command.js";
import { optionHelp } from "./options.js";
import { binaryName } from "./version.js";

// @effect/cli's bash script loses track of the subcommand when the binary's name has a dash, and knows no aliases.

type Commands = ReadonlyArray<CliCommand>;

const namesOf = ({ name, alias }: CliCommand): ReadonlyArray<string> => (alias ? [name, alias] : [name]);

const flagsOf = (name: string): ReadonlyArray<string> => {
  const short = optionHelp.get(name)?.short;
  return short ? [`--${name}`, `-${short}`] : [`--${name}`];
};

const bash = (commands: Commands): ReadonlyArray<string> => [
  "_nanocoder_memory() {",
  "  local words",
  // biome-ignore-start lint/suspicious/noTemplateCurlyInString: these are the shell's own expansions
  '  case "$COMP_CWORD:${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD-1]}" in',
  `    1:*) words="${commands.flatMap(namesOf).join(" ")} --help --version --completions" ;;`,
  ...[...optionHelp].flatMap(([name, { value, choices = [] }]) =>
    value ? [`    *:${flagsOf(name).join("|*:")}) words="${choices.join(" ")}" ;;`] : [],
  ),
  ...commands.map((command) => {
    const words = [...(command.choices ?? []), ...command.options.map(({ name }) => `--${name}`)];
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
      ...command.options.map(({ name, short, takesValue }) => {
        const { help, choices } = optionHelp.get(name) ?? {};
        const value = choices ? ` -x -a "${choices.join(" ")}"` : takesValue ? " -r" : "";
        return `${within} -l ${name}${short ? ` -s ${short}` : ""}${value} -d ${JSON.stringify(help)}`;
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
