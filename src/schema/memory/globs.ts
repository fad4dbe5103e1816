import * as Arr from "effect/Array";
import picomatch from "picomatch/posix.js";
import type { Move } from "./memory.js";

// picomatch makes one regular expression of a glob, and that can backtrack for hours. So it reads only the [a-z]
// classes here, and the wildcards are matched by a loop whose cost is at most the glob's length times the path's.

/** The most paths that a glob's {a,b} groups may spell out. */
export const maxAlternatives = 100;
/** No system opens a longer path. */
export const maxPathLength = 4096;

/** An innermost {a,b} group. A glob's escaped characters are skipped. */
const braceGroup = /(?<!\\)\{((?:\\.|[^{}\\,])*(?:,(?:\\.|[^{}\\,])*)+)\}/;

/** Spells out a glob's {a,b} groups. Gives nothing if there are too many alternatives. */
export const expandBraces = (glob: string): ReadonlyArray<string> => {
  const all = new Set([glob]);
  const expanded: Array<string> = [];
  for (const one of all) {
    const group = braceGroup.exec(one);
    if (group === null) expanded.push(one);
    else for (const choice of (group[1] ?? "").split(/(?<!\\),/)) all.add(one.replace(braceGroup, () => choice));
    if (expanded.length > maxAlternatives || all.size > 3 * maxAlternatives) return [];
  }
  return expanded;
};

/** Matches one item, or any number of them. */
type Step = ((item: string) => boolean) | "any";

/** On a mismatch, only the latest wildcard takes one more item. Going further back could find no other match. */
const matchesSteps = (steps: ReadonlyArray<Step>, items: ReadonlyArray<string>): boolean => {
  let next = 0;
  let retry: { next: number; at: number } | undefined;
  for (let at = 0; at < items.length; ) {
    const step = steps[next];
    if (step === "any") retry = { next: ++next, at };
    else if (step?.(items[at] ?? "")) [next, at] = [next + 1, at + 1];
    else if (retry) [next, at] = [retry.next, ++retry.at];
    else return false;
  }
  return steps.slice(next).every((step) => step === "any");
};

const characterStep = (token: string): Step => {
  if (token === "*") return "any";
  if (token === "?") return () => true;
  if (token.length > 2 && token.startsWith("[")) return picomatch(token, { dot: true, posix: true });
  const literal = token.replace(/^\\(?=.)/, "");
  return (character) => character === literal;
};

const withClasses = /\\.|\[(?:\[:\w+:\]|[^\]])+\]|./gsu;
const withoutClasses = /\\.|./gsu;

const nameMatcher = (pattern: string, tokens: RegExp): ((name: string) => boolean) => {
  if (!/[*?[\\]/.test(pattern)) return (name) => name === pattern;
  const steps = (pattern.match(tokens) ?? []).map(characterStep);
  return (name) => matchesSteps(steps, [...name]);
};

/** Some frameworks name a folder `[id]`. Brackets are also a class of characters, unless there is such a name. */
const pathStep = (pattern: string, bracketedNames: ReadonlyArray<string>): Step => {
  if (pattern === "**") return "any";
  const asWritten = nameMatcher(pattern, withoutClasses);
  if (!pattern.includes("[") || bracketedNames.some(asWritten)) return asWritten;
  const asClass = nameMatcher(pattern, withClasses);
  return (name) => asWritten(name) || asClass(name);
};

type Alternatives = ReadonlyArray<ReadonlyArray<Step>>;

const compiled = new Map<string, { alternatives: Alternatives; bracketedNames: ReadonlyArray<string> }>();
const maxCompiled = 5000;

const compile = (glob: string, bracketedNames: ReadonlyArray<string>): Alternatives => {
  if (compiled.size > maxCompiled) compiled.clear();
  // Whether brackets are a class depends on the names, so those globs are kept only for the same list of names.
  const known = compiled.get(glob);
  if (known && (known.bracketedNames === bracketedNames || !glob.includes("["))) return known.alternatives;
  const alternatives = expandBraces(glob).map((one) =>
    [...one.split("/").filter(Boolean), "**"].map((name) => pathStep(name, bracketedNames)),
  );
  compiled.set(glob, { alternatives, bracketedNames });
  return alternatives;
};

/**
 * Whether a glob matches a file. A glob that names a folder matches everything beneath it. `bracketedNames` are the
 * names with a "[" that exist on the way to the file.
 */
export const globMatches = (written: string, path: string, bracketedNames: ReadonlyArray<string> = []): boolean => {
  const glob = written.replace(/^\.?\/|\/$/g, "");
  if (path === glob || path.startsWith(`${glob}/`)) return true;
  const wildcard = glob.search(/[*?[{\\]/);
  // Most globs fail on their literal prefix, and so are never compiled.
  if (wildcard < 0 || !path.startsWith(glob.slice(0, wildcard)) || path.length > maxPathLength) return false;
  const names = path.split("/");
  return compile(glob, bracketedNames).some((steps) => matchesSteps(steps, names));
};

export const isExclusion = (glob: string): boolean => glob.startsWith("!");

/** Whether one of the globs that open with "!" rules the file out. */
export const isExcluded = (
  globs: ReadonlyArray<string>,
  path: string,
  bracketedNames?: ReadonlyArray<string>,
): boolean => globs.some((glob) => isExclusion(glob) && globMatches(glob.slice(1), path, bracketedNames));

/** The first of a memory's globs that matches the file, unless another excludes it. */
export const matchingGlob = (
  globs: ReadonlyArray<string>,
  path: string,
  bracketedNames?: ReadonlyArray<string>,
): string | undefined =>
  isExcluded(globs, path, bracketedNames)
    ? undefined
    : globs.find((glob) => !isExclusion(glob) && globMatches(glob, path, bracketedNames));

/** Those of the globs that match one of the files. */
export const globsInUse = (globs: ReadonlyArray<string>, files: ReadonlyArray<string>): ReadonlyArray<string> => {
  const names = files.filter((file) => file.includes("[")).flatMap((file) => file.split("/"));
  const bracketedNames = [...new Set(names.filter((name) => name.includes("[")))];
  return globs.filter((glob) => files.some((file) => globMatches(glob, file, bracketedNames)));
};

/** A glob that matches no file of the checkout. */
export interface DeadGlob {
  readonly glob: string;
  /** The glob for where git saw its files move. */
  readonly renamedTo: string | undefined;
  /** Only another branch has files that it matches. */
  readonly isElsewhere: boolean;
}

/** The folders with which a glob starts, or all of it if it has no wildcard. */
export const literalPrefix = (glob: string): string => glob.replace(/[^/]*[*?[{].*/s, "");

/** The glob that follows most of its files to where they were renamed. */
export const followRenames = (glob: string, renames: ReadonlyArray<Move>): string | undefined => {
  const prefix = literalPrefix(glob);
  const followed = renames
    .filter(({ from, to }) => globMatches(glob, from) && to.endsWith(from.slice(prefix.length)))
    .map(({ from, to }) => to.slice(0, to.length - from.length + prefix.length) + glob.slice(prefix.length));
  return Object.values(Arr.groupBy(followed, (one) => `#${one}`)).sort((a, b) => b.length - a.length)[0]?.[0];
};

/** A path that the glob would match. */
export const examplePath = (glob: string): string =>
  (expandBraces(glob)[0] ?? "").replace(/\*+|\?/g, "x").replace(/\/$/, "");
