import picomatch from "picomatch/posix.js";

/** Matching backtracks, so its cost is a power of the number of wildcards. */
export const maxWildcards = 6;

/** Whether a glob is within `maxWildcards`, both in each {a,b} alternative and as a whole. */
export const hasFewWildcards = (glob: string): boolean =>
  glob.split(/[{,}]/).every((part) => (part.match(/\*+/g) ?? []).length <= maxWildcards) &&
  (glob.replace(/\{[^{}]*\}/g, (group) => (group.includes("*") ? "**" : "")).match(/\*+/g) ?? []).length <=
    maxWildcards;

const matchers = new Map<string, (path: string) => boolean>();
const maxMatchers = 5000;

const matcherOf = (glob: string): ((path: string) => boolean) => {
  if (matchers.size > maxMatchers) matchers.clear();
  // Some frameworks put ( ) + and bars in folder names. Unescaped, they would be read as a regular expression.
  const pattern = glob.replace(/[()|+]/g, "\\$&");
  const matcher = matchers.get(glob) ?? picomatch([pattern, `${pattern}/**`], { dot: true, nonegate: true });
  matchers.set(glob, matcher);
  return matcher;
};

/** Whether a glob matches a file. A glob that names a folder matches everything beneath it. */
export const globMatches = (written: string, path: string): boolean => {
  const glob = written.replace(/^\.?\/|\/$/g, "");
  if (path === glob || path.startsWith(`${glob}/`)) return true;
  const wildcard = glob.search(/[*?[{]/);
  // Most globs fail on their literal prefix, and so are never compiled.
  return (
    wildcard >= 0 &&
    path.startsWith(glob.slice(0, Math.max(0, wildcard - 1))) &&
    hasFewWildcards(glob) &&
    matcherOf(glob)(path)
  );
};
