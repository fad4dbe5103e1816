import picomatch from "picomatch/posix.js";

/** Matching backtracks, so its cost is a power of the number of wildcards. */
export const maxWildcards = 6;

export const isTame = (glob: string): boolean =>
  glob.split(/[{,}]/).every((part) => (part.match(/\*+/g) ?? []).length <= maxWildcards) &&
  (glob.replace(/\{[^{}]*\}/g, (group) => (group.includes("*") ? "**" : "")).match(/\*+/g) ?? []).length <=
    maxWildcards;

const matchers = new Map<string, (path: string) => boolean>();
const keptMatchers = 5000;

const matcherOf = (glob: string): ((path: string) => boolean) => {
  if (matchers.size > keptMatchers) matchers.clear();
  // Round brackets and bars name folders in some frameworks. Left alone, they would be a regular expression.
  const pattern = glob.replace(/[()|+]/g, "\\$&");
  const matcher = matchers.get(glob) ?? picomatch([pattern, `${pattern}/**`], { dot: true, nonegate: true });
  matchers.set(glob, matcher);
  return matcher;
};

/** Whether a glob takes in a file. One that names a folder takes in all beneath it. */
export const globMatches = (written: string, path: string): boolean => {
  const glob = written.replace(/^\.?\/|\/$/g, "");
  if (path === glob || path.startsWith(`${glob}/`)) return true;
  const wildcard = glob.search(/[*?[{]/);
  // Most globs fail on their opening, and so are never compiled.
  return (
    wildcard >= 0 && path.startsWith(glob.slice(0, Math.max(0, wildcard - 1))) && isTame(glob) && matcherOf(glob)(path)
  );
};
