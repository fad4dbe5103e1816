const words = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** These only run what follows them. */
export const wrappers = words(
  "sudo doas time env nice ionice nohup exec command xargs timeout stdbuf watch npx bunx uvx",
);

/** The same, for a program and its subcommand. */
export const runners =
  /^(?:(?:uv|poetry|pipenv|pdm|conda) run|(?:npm|pnpm|yarn|bundle|mise|direnv) exec|(?:pnpm|yarn) dlx|py(?:thon[\d.]*)? -m)$/;

/** A wrapper's options that take the next word as their value. */
export const valuedWrapperOption = /^-[ugnIskCPLdE]$|^--(?:user|group|signal|unset|chdir|package|with|project)$/;

export const shells = words("sh bash zsh dash");

/** These look around or move text, whatever the task. Only the files that they name say anything. */
export const everydayPrograms = words(`
  [ ag awk basename bat cat cd cut date diff dirname done du echo egrep esac exit export false fd fi file find for grep
  head jq less ls mkdir more nl popd printf pushd pwd read realpath rg sed set sleep sort stat tail tee test touch tr tree
  true type uniq wc which get-content get-childitem select-string set-location push-location`);

/** The same, after `git`. */
export const everydayGit = words("blame diff grep log ls-files rev-parse show status");

/** Names that are words of English too, or that serve every purpose. They count only with what follows them. */
export const vagueNames = words("git go make just node run task open");

export const changesFolder = words("cd chdir pushd set-location push-location sl");

/** Programs whose bare name in backticks means a command. Any other word there may be code, such as a type. */
export const knownPrograms = words(`
  ansible apt apt-get aws az brew bun bunx bundle cargo cd chmod chown cmake composer conda cp curl dd deno docker
  docker-compose dotnet gcloud gh git go gradle helm jest just kill killall kubectl make mv mvn mysql node npm npx pip pip3 pkill
  pnpm podman poetry prettier psql pytest python python3 rails rake rm rsync scp sed ssh sudo systemctl terraform tsc uv wget
  yarn`);
