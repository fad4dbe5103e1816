import * as Either from "effect/Either";
import { type BadUsage, SecretRefused, usage } from "../errors.js";
import { type Cues, cueNames, limits, type Memory } from "../memory.js";
import type { Fields } from "../text/json.js";
import { findSecret, preview } from "../text/secrets.js";
import { oneLine } from "../text/text.js";
import { detailsOf } from "./details.js";
import { countAlternatives, isExclusion, maxAlternatives, withForwardSlashes } from "./globs.js";

const distinct = (cues: ReadonlyArray<string>): ReadonlyArray<string> => [...new Set(cues.filter(Boolean))];

const asGlob = (written: string): string =>
  withForwardSlashes(oneLine(written).normalize())
    .replace(/(?<=^!?)(?:\.?\/)+(?=.)/, "")
    .replace(/\/{2,}/g, "/");

const problemOf = ({ paths = [], when = [], before = [] }: Cues): string | undefined => {
  // Matches a home path, a drive letter or a `..` segment.
  const outside = paths.find((glob) => /^(?:~\/|[A-Za-z]:\/)|(?:^|\/)\.\.(?:\/|$)/.test(glob.replace(/^!/, "")));
  if (outside !== undefined) return `The glob ${preview(outside)} leads out of the repository. Write it from the root.`;
  if (
    Math.max(paths.length, when.length, before.length) > limits.cues ||
    [...paths, ...when, ...before].some(({ length }) => length > limits.cueLength)
  ) {
    return `A memory takes at most ${limits.cues} globs, ${limits.cues} words and ${limits.cues} commands, of ${limits.cueLength} characters each.`;
  }
  if (paths.length > 0 && paths.every(isExclusion))
    return "A glob that opens with ! only excludes. Add one that includes, such as --path '**'.";
  return paths.every((glob) => countAlternatives(glob) <= maxAlternatives)
    ? undefined
    : `A glob's {a,b} groups may spell out at most ${maxAlternatives} paths. Split it into several.`;
};

/** Validates and cleans cues before they are stored. A list that was left out stays undefined. */
export const checkCues = (cues: Cues, allowSecret = false): Either.Either<Cues, BadUsage | SecretRefused> => {
  const paths = cues.paths && distinct(cues.paths.map(asGlob));
  const when = cues.when && distinct(cues.when.flatMap((words) => oneLine(words).split(/[\s,、，]+/)));
  const before = cues.before && distinct(cues.before.map(oneLine));
  const problem = problemOf({ paths, when, before });
  if (problem !== undefined) return usage(problem);
  const kind = allowSecret ? undefined : findSecret([paths, when, before].flat().join("\n"));
  return kind === undefined ? Either.right({ paths, when, before }) : Either.left(new SecretRefused({ kind }));
};

/** Cues in their stored form, without empty lists. */
export const cueFields = ({ paths = [], when = [], before = [] }: Cues): Cues => ({
  ...(paths.length > 0 && { paths }),
  ...(when.length > 0 && { when }),
  ...(before.length > 0 && { before }),
});

export const cuesOf = (fields: Fields): Cues => cueFields(detailsOf(fields));

/** Each list in `cues` replaces the memory's own, and an empty one removes it. */
export const withCues = (memory: Memory, cues: Cues): Memory => {
  if (cueNames.every((name) => cues[name] === undefined)) return memory;
  const own = detailsOf(memory);
  const { paths = own.paths, when = own.when, before = own.before } = cues;
  const { paths: _paths, when: _when, before: _before, ...rest } = memory;
  return { ...rest, ...cueFields({ paths, when, before }) };
};

export const cueNotes = (fields: Fields): ReadonlyArray<string> =>
  Object.entries(cuesOf(fields)).map(([name, cues]) => oneLine(`${name}: ${cues.join(", ")}`));

export const deadGlobWarning = (glob: string): string =>
  `The glob ${glob} matches no file. Globs start at the repository's root${glob.includes("/") ? "" : `: for any folder, write **/${glob}`}.`;
