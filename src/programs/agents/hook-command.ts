// A person may have chained, piped or wrapped our hook's command. These edits touch only our own words in it.

const word = (ending: string): string => `(?:'[^']*${ending}'|"[^"]*${ending}"|[^\\s'";&|(){}=]*${ending})`;
const runner = `(?:(?:& (?="))?${word("node(?:\\.exe)?")}|(?:npx|bunx|pnpm (?:dlx|exec))(?: -\\S+)*) +`;
const binary = word("nanocoder-memory(?:\\.\\w+|@[\\w.]+)?");

const callOf = (agent: string): RegExp => new RegExp(`(?<![^\\s'";&|({])(?:${runner})?(${binary}) +hook +${agent}\\b`);

/** What `setup` itself may have put after the call. */
const guard = /^\s*(?:(?:\|\| true|; exit 0)\s*)?$/;

export interface HookCommand {
  /** Our binary's name or path. Undefined where a package runner fetches it. */
  readonly program: string | undefined;
  /** With `call` in the place of ours, or `whole` when the person added nothing. */
  readonly updated: (call: string, whole: string) => string;
  /** The person's part, which is "" when there is none. */
  readonly theirs: string;
}

const withoutCall = (before: string, after: string): string => {
  if (guard.test(after) && /(?:^|;|&&|\n)\s*$/.test(before)) return before.replace(/(?:;|&&)?\s*$/, "").trim();
  const next = /^\s*(?:(?:\|\| true|; exit 0)\s*)?(?:;|&&|\n)\s*/.exec(after);
  if (next && /(?:^|;|&&|\n)\s*$/.test(before)) return before + after.slice(next[0].length);
  // Their wrapper or pipe needs a command in our place.
  return before + (/[^|]\|\s*$/.test(before) ? "cat >/dev/null" : "true") + after;
};

/** Undefined for a command that does not call our hook. */
export const readHookCommand = (command: string, agent: string): HookCommand | undefined => {
  const found = command.includes("nanocoder-memory") ? callOf(agent).exec(command) : null;
  if (found === null) return undefined;
  const before = command.slice(0, found.index);
  const after = command.slice(found.index + found[0].length);
  const theirs = withoutCall(before, after);
  const isInQuotes = /['"]/.test(before.replace(/'[^']*'|"[^"]*"/g, ""));
  return {
    theirs,
    program: /^(?:npx|bunx|pnpm) /.test(found[0]) ? undefined : found[1]?.replace(/^['"]|['"]$/g, ""),
    // A quoted path cannot go inside their quotes.
    updated: (call, whole) =>
      theirs === "" ? whole : isInQuotes && /['"]/.test(call) ? command : before + call + after,
  };
};
