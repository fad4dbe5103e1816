import * as Arr from "effect/Array";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import type { GitUnavailable } from "../../schema/errors.js";
import { type DeadGlob, examplePath, followRenames, globsInUse, literalPrefix } from "../../schema/memory/globs.js";
import { noCommit } from "../../schema/memory/staleness.js";
import type { Move } from "../../schema/memory.js";
import type { Git } from "../../services/Platform.js";

/** What became of a cited file that is not on disk. Git could not say for an `unknown` one. */
export type MissingFile =
  | { readonly _tag: "deleted" | "movedOrDeleted" | "elsewhere" | "unknown" }
  | { readonly _tag: "moved"; readonly to: string }
  /** A sparse checkout leaves it out. `hash` is that of the version that it would have. */
  | { readonly _tag: "sparse"; readonly hash: string };

const unknown: MissingFile = { _tag: "unknown" };

/** The hash of a file that a sparse checkout leaves out. Undefined for any other. */
export const sparseHashOf = (git: Git, root: string, path: string): Effect.Effect<string | undefined> =>
  Effect.match(git.run(root, "--literal-pathspecs", "ls-files", "-t", "--stage", "--", path.replaceAll("\0", "")), {
    onFailure: () => undefined,
    onSuccess: ({ stdout }) => /^S \d+ (\w+)/.exec(stdout)?.[1],
  });

/** The last commit in a range that changed a path, or "". */
const lastChange = (git: Git, root: string, path: string, ...range: ReadonlyArray<string>) =>
  Effect.map(
    git.run(root, "--literal-pathspecs", "rev-list", "-1", "--ignore-missing", ...range, "--", path),
    ({ stdout }) => stdout.trim(),
  );

/** The files that were renamed between a commit and what is staged now. */
const renamesSince = Effect.fnUntraced(function* (git: Git, root: string, commit: string) {
  const list = (likeness: string) =>
    git.run(root, "diff-index", "--cached", likeness, "--diff-filter=R", "--name-status", "-z", commit, "--");
  // A partial clone may lack the old contents, and can then find only the files that moved unchanged.
  const all = yield* list("-M");
  const { stdout } = all.exitCode === 0 ? all : yield* list("-M100%");
  // The fields come in threes: status, old path, new path.
  const renames = Arr.chunksOf(stdout.split("\0"), 3).map(([, from = "", to = ""]): Move => ({ from, to }));
  return { renames, isComplete: all.exitCode === 0 };
});

/** Leaves out the globs for paths that git ignores, such as build output, which a fresh clone lacks. */
export const withoutIgnored = Effect.fnUntraced(function* (git: Git, root: string, globs: ReadonlyArray<string>) {
  const examplesOf = (glob: string): ReadonlyArray<string> => [`./${examplePath(glob)}`, `./${examplePath(glob)}/x`];
  const kept: Array<string> = [];
  // A command line holds only so much on Windows.
  for (const some of Arr.chunksOf(globs, 50)) {
    const { stdout } = yield* git.run(root, "check-ignore", "--no-index", "-nv", "--", ...some.flatMap(examplesOf));
    // Git prints a line for each path. One that is ignored opens with the file, line and pattern that say so.
    const isIgnored = stdout.split("\n").map((line) => /^[^\t]+:\d+:[^!]/.test(line));
    kept.push(...some.filter((_, at) => !isIgnored[2 * at] && !isIgnored[2 * at + 1]));
  }
  return kept;
});

/** Each costs a search of the history. */
const maxTracedGlobs = 20;

/** What became of the files of globs that now match none. */
export const traceGlobs = Effect.fnUntraced(function* (git: Git, root: string, globs: ReadonlyArray<string>) {
  if (globs.length === 0) return [];
  const addedFiles = ["--no-renames", "--format=", "--name-only", "--diff-filter=A", "-z"];
  const elsewhere = yield* git.run(root, "log", ...addedFiles, "--branches", "--remotes", "--not", "HEAD");
  const onOtherBranches = new Set(globsInUse(globs, elsewhere.stdout.split("\0")));
  const staged = yield* renamesSince(git, root, "HEAD");
  const committedRename = Effect.fnUntraced(function* (glob: string) {
    const removal = yield* lastChange(git, root, literalPrefix(glob) || ".", "HEAD");
    return removal === "" ? undefined : followRenames(glob, (yield* renamesSince(git, root, `${removal}^`)).renames);
  });
  const traced: Array<DeadGlob> = [];
  for (const [at, glob] of globs.entries()) {
    const renamedTo =
      followRenames(glob, staged.renames) ?? (at < maxTracedGlobs ? yield* committedRename(glob) : undefined);
    traced.push({ glob, renamedTo, isElsewhere: renamedTo === undefined && onOtherBranches.has(glob) });
  }
  return traced;
});

const trace = Effect.fnUntraced(function* (
  git: Git,
  root: string,
  commit: string,
  path: string,
): Effect.fn.Return<MissingFile, GitUnavailable> {
  const run = (...args: ReadonlyArray<string>) => git.run(root, "--literal-pathspecs", ...args);

  const hash = yield* sparseHashOf(git, root, path);
  if (hash !== undefined) return { _tag: "sparse", hash };
  const isInHead = (yield* run("ls-tree", "HEAD", "--", path)).stdout !== "";
  const removal = isInHead ? "" : yield* lastChange(git, root, path, "HEAD", `^${commit}`);
  if (isInHead || removal !== "") {
    const lastSeen = isInHead ? "HEAD" : `${removal}^`;
    const { renames, isComplete } = yield* renamesSince(git, root, lastSeen);
    const to = renames.find(({ from }) => from === path)?.to;
    return to === undefined ? { _tag: isComplete ? "deleted" : "movedOrDeleted" } : { _tag: "moved", to };
  }
  if ((yield* lastChange(git, root, path, "--branches", "--remotes", "^HEAD")) !== "") return { _tag: "elsewhere" };
  // A shallow clone lacks the commits that would tell.
  if ((yield* run("rev-parse", "--is-shallow-repository")).stdout.trim() === "true") return unknown;
  if (commit === noCommit) return unknown;
  // Exit code 1 means that the commit is on another branch. Otherwise git never saw the file, whose path may be made up.
  const { exitCode } = yield* run("merge-base", "--is-ancestor", commit, "HEAD");
  return exitCode === 1 ? { _tag: "elsewhere" } : unknown;
});

const maxTraceMs = 3000;

/** Gives a function that asks git what became of a file. After git was too slow once, it is left alone for a while. */
export const makeTracer = (git: Git) => {
  let pausedUntil = 0;
  // `commit` is hexadecimal, so git cannot take it for an option.
  return Effect.fnUntraced(function* (root: string, commit: string, path: string): Effect.fn.Return<MissingFile> {
    const now = yield* Clock.currentTimeMillis;
    // No file has a null character in its name, and no process takes one as an argument.
    if (now < pausedUntil || path.includes("\0")) return unknown;
    const found = yield* Effect.option(Effect.timeout(trace(git, root, commit, path), maxTraceMs));
    if (Option.isNone(found)) pausedUntil = now + 10 * maxTraceMs;
    return Option.getOrElse(found, () => unknown);
  });
};
