const words = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** These only run what follows them. */
export const wrappers = words(
  "sudo time env nice nohup exec command xargs timeout then do else if while ! npx bunx uvx",
);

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
