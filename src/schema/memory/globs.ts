import * as Arr from "effect/Array";
import * as Predicate from "effect/Predicate";
import picomatch from "picomatch";
import type { Move } from "../memory.js";

// picomatch makes one regular expression of a glob, and that can backtrack for hours. So it reads only the [a-z]
// classes here. The rest is matched by following every place in the path that the glob could have reached, which costs
// at most the glob's length times the path's, however many {a,b} groups it has.

/** The most paths that a glob's {a,b} groups may spell out. */
export const maxAlternatives = 100;

/** No system opens a longer path. */
export const maxPathLength = 4096;

type Step =
  | { readonly kind: "text" | "class"; readonly text: string }
  | { readonly kind: "?" | "*" | "**" }
  | { readonly kind: "either"; readonly choices: ReadonlyArray<Steps> };

type Steps = ReadonlyArray<Step>;

const token = /(?<=^|[/{,])\*\*(?:\/|(?=$|[,}]))|\*+|\[(?:\[:\w+:\]|[^\]/\\])+\]|[?{},]|\\.|[^*?[{},\\]+|./gsu;

const stepOf = (written: string): Step => {
  if (written === "?") return { kind: "?" };
  if (written.startsWith("*")) return { kind: written === "**/" ? "**" : "*" };
  return /^\[.+\]$/s.test(written)
    ? { kind: "class", text: written }
    : { kind: "text", text: written.replace(/^\\(?=.)/s, "") };
};

/** Braces without a comma, or that never close, are text. */
const parse = (glob: string): Steps => {
  const text = (sign: string): Step => ({ kind: "text", text: sign });
  const open: Array<{ readonly before: Array<Step>; readonly choices: Array<Steps> }> = [];
  let steps: Array<Step> = [];
  for (const written of glob.match(token) ?? []) {
    const group = open.at(-1);
    if (written === "{") open.push({ before: steps, choices: [] });
    else if (group === undefined || (written !== "," && written !== "}")) steps.push(stepOf(written));
    else if (written === ",") group.choices.push(steps);
    else {
      const inner: Steps =
        group.choices.length > 0
          ? [{ kind: "either", choices: [...group.choices, steps] }]
          : [text("{"), ...steps, text("}")];
      steps = group.before.concat(inner);
      open.pop();
    }
    if (written === "{" || (written === "," && group)) steps = [];
  }
  const unclosed = open.flatMap(({ before, choices }) => [
    ...before,
    text("{"),
    ...choices.flatMap((one) => [...one, text(",")]),
  ]);
  return [...unclosed, ...steps];
};

const parsed = new Map<string, Steps>();
const maxParsed = 50_000;

const stepsOf = (glob: string): Steps => {
  if (parsed.size > maxParsed) parsed.clear();
  const steps = parsed.get(glob) ?? parse(glob);
  parsed.set(glob, steps);
  return steps;
};

const countOf = (steps: Steps): number =>
  steps.reduce(
    (count, step) => count * (step.kind === "either" ? step.choices.reduce((sum, one) => sum + countOf(one), 0) : 1),
    1,
  );

export const countAlternatives = (glob: string): number => (glob.includes("{") ? countOf(stepsOf(glob)) : 1);

const classes = new Map<string, (character: string) => boolean>();

const isInClass = (written: string, character: string): boolean => {
  const matches = classes.get(written) ?? picomatch(written, { dot: true, posix: true });
  if (classes.size < maxParsed) classes.set(written, matches);
  return matches(character);
};

/** The places in the path at which the steps can end, from those at which they can start. Both are in ascending order. */
const follow = (
  steps: Steps,
  starts: ReadonlyArray<number>,
  path: string,
  bracketedNames: ReadonlyArray<string>,
): ReadonlyArray<number> => {
  let places = starts;
  for (const step of steps) {
    if (places.length === 0) break;
    const ends: Array<number> = [];
    if (step.kind === "either")
      for (const choice of step.choices) ends.push(...follow(choice, places, path, bracketedNames));
    else for (const at of places) addEnds(ends, step, path, at, bracketedNames);
    places = step.kind === "either" || step.kind === "class" ? [...new Set(ends)].sort((a, b) => a - b) : ends;
  }
  return places;
};

/** Adds the places at which one step can end, if it starts at `at`. */
const addEnds = (
  ends: Array<number>,
  step: Step,
  path: string,
  at: number,
  bracketedNames: ReadonlyArray<string>,
): void => {
  if ("text" in step && path.startsWith(step.text, at)) ends.push(at + step.text.length);
  if (step.kind === "text") return;
  const code = path.codePointAt(at);
  const character = code === undefined || path[at] === "/" ? "" : String.fromCodePoint(code);
  if (step.kind === "?" && character !== "") ends.push(at + character.length);
  // Some frameworks name a folder `[id]`. Brackets are also a class of characters, unless there is such a name.
  if (
    step.kind === "class" &&
    character !== "" &&
    !bracketedNames.some((name) => name.includes(step.text)) &&
    isInClass(step.text, character)
  )
    ends.push(at + character.length);
  // An earlier start may have covered this one's ends already.
  if ((step.kind !== "*" && step.kind !== "**") || at <= (ends.at(-1) ?? -1)) return;
  ends.push(at);
  if (step.kind === "*") for (let end = at; end < path.length && path[end] !== "/"; end++) ends.push(end + 1);
  else for (let slash = path.indexOf("/", at); slash >= 0; slash = path.indexOf("/", slash + 1)) ends.push(slash + 1);
};

/** macOS gives names decomposed, and people type them composed. */
const composed = (text: string): string => (/[^ -~]/.test(text) ? text.normalize() : text);

/** A glob without a leading "./" or "/", and without a trailing "/". */
const trimmed = (glob: string): string => composed(glob).replace(/^\.?\/|\/$/g, "");

/**
 * Whether a glob matches a file. A glob that names a folder matches everything beneath it. `bracketedNames` are the
 * names with a "[" that exist on the way to the file.
 */
export const globMatches = (written: string, file: string, bracketedNames: ReadonlyArray<string> = []): boolean => {
  const [glob, path] = [trimmed(written), composed(file)];
  if (path === glob || path.startsWith(`${glob}/`)) return true;
  const wildcard = glob.search(/[*?[{\\]/);
  // Most globs fail on their literal prefix, and so are never parsed.
  if (wildcard < 0 || !path.startsWith(glob.slice(0, wildcard)) || path.length > maxPathLength) return false;
  return follow(stepsOf(glob), [0], path, bracketedNames).some(
    (end) => end === path.length || path[end] === "/" || path[end - 1] === "/",
  );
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

/** Texts of which a matching path holds at least one, for each part of a glob that has such. */
const requiredTexts = (steps: Steps): ReadonlyArray<ReadonlyArray<string>> =>
  steps.flatMap((step) => {
    if (step.kind === "text") return [[step.text]];
    const choices = step.kind === "either" ? step.choices.map((choice) => requiredTexts(choice)[0]) : [];
    return choices.length > 0 && choices.every(Predicate.isNotUndefined) ? [choices.flat()] : [];
  });

/** Those of the globs that match one of the files. Each is tried only on the files that hold its rarest text. */
export const globsInUse = (globs: ReadonlyArray<string>, files: ReadonlyArray<string>): ReadonlyArray<string> => {
  const names = files.filter((file) => file.includes("[")).flatMap((file) => file.split("/"));
  const bracketedNames = [...new Set(names.filter((name) => name.includes("[")))];
  const all = `${composed(files.join("\0"))}\0`;
  const holders = new Map<string, ReadonlyArray<string>>();
  const filesHolding = (text: string): ReadonlyArray<string> => {
    const known = holders.get(text);
    if (known) return known;
    const found: Array<string> = [];
    for (let at = all.indexOf(text); at >= 0; at = all.indexOf(text, all.indexOf("\0", at) + 1))
      found.push(all.slice(all.lastIndexOf("\0", at) + 1, all.indexOf("\0", at)));
    holders.set(text, found);
    return found;
  };
  const sizeOf = (lists: ReadonlyArray<ReadonlyArray<string>>): number =>
    lists.reduce((sum, { length }) => sum + length, 0);
  return globs.filter((glob) => {
    const candidates = requiredTexts(stepsOf(trimmed(glob))).map((texts) => texts.map(filesHolding));
    const [fewest = [files]] = candidates.sort((a, b) => sizeOf(a) - sizeOf(b));
    return fewest.some((some) => some.some((file) => globMatches(glob, file, bracketedNames)));
  });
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

const exampleOf = (step: Step): string => {
  if (step.kind === "either") return (step.choices[0] ?? []).map(exampleOf).join("");
  return "text" in step ? step.text : step.kind === "**" ? "" : "x";
};

/** A path that the glob would match. */
export const examplePath = (glob: string): string => stepsOf(glob).map(exampleOf).join("").replace(/\/$/, "");

/** A backslash parts folders, as on Windows, unless the glob uses it to escape its brackets or braces. */
export const withForwardSlashes = (glob: string): string =>
  glob.replace(/\\[\]}]/.test(glob) ? /\\(?![[\]{}])/g : /\\/g, "/");
