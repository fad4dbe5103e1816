import * as Clock from "effect/Clock";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import { noCommit } from "../../schema/memory/citations.js";
import type { Git } from "../../services/Platform.js";

/** What became of a cited file that is not on disk. Git has no trace of an `unknown` one. */
export type MissingFile =
  | { readonly _tag: "deleted" | "movedOrDeleted" | "elsewhere" | "unknown" }
  | { readonly _tag: "moved"; readonly to: string }
  /** A sparse checkout leaves it out. `hash` is that of the version that it would have. */
  | { readonly _tag: "sparse"; readonly hash: string };

const unknown: MissingFile = { _tag: "unknown" };

/** Git is not asked about missing files after this time, so a hurried host gets a plainer warning, not a late one. */
export class TraceDeadline extends Context.Reference<TraceDeadline>()("nanocoder-memory/TraceDeadline", {
  defaultValue: (): number => Infinity,
}) {}

/** The hash of a file that a sparse checkout leaves out. Undefined for any other. */
export const sparseHashOf = (git: Git["Type"], root: string, path: string): Effect.Effect<string | undefined> =>
  Effect.match(git.run(root, "--literal-pathspecs", "ls-files", "-t", "--stage", "--", path.replaceAll("\0", "")), {
    onFailure: () => undefined,
    onSuccess: ({ stdout }) => /^S \d+ (\w+)/.exec(stdout)?.[1],
  });

const trace = Effect.fnUntraced(function* (git: Git["Type"], root: string, commit: string, path: string) {
  const run = (...args: ReadonlyArray<string>) => git.run(root, "--literal-pathspecs", ...args);
  const lastChange = (...range: ReadonlyArray<string>) =>
    Effect.map(run("rev-list", "-1", "--ignore-missing", ...range, "--", path), ({ stdout }) => stdout.trim());

  const hash = yield* sparseHashOf(git, root, path);
  if (hash !== undefined) return { _tag: "sparse", hash } satisfies MissingFile;
  const isInHead = (yield* run("ls-tree", "HEAD", "--", path)).stdout !== "";
  const removal = isInHead ? "" : yield* lastChange("HEAD", `^${commit}`);
  if (isInHead || removal !== "") {
    const lastSeen = isInHead ? "HEAD" : `${removal}^`;
    const listRenames = (likeness: string) =>
      run("diff-index", "--cached", likeness, "--diff-filter=R", "--name-status", "-z", lastSeen, "--");
    // A partial clone may lack the old contents, and can then find only the files that moved unchanged.
    const all = yield* listRenames("-M");
    const renames = all.exitCode === 0 ? all : yield* listRenames("-M100%");
    // The fields come in threes: status, old path, new path.
    const to = renames.stdout.split("\0").find((_, at, fields) => at % 3 === 2 && fields[at - 1] === path);
    return (
      to === undefined ? { _tag: all.exitCode === 0 ? "deleted" : "movedOrDeleted" } : { _tag: "moved", to }
    ) satisfies MissingFile;
  }
  const isElsewhere =
    (yield* lastChange("--branches", "--remotes", "^HEAD")) !== "" ||
    (commit !== noCommit && (yield* run("merge-base", "--is-ancestor", commit, "HEAD")).exitCode !== 0);
  return isElsewhere ? ({ _tag: "elsewhere" } satisfies MissingFile) : unknown;
});

/** `commit` is hexadecimal, so git cannot take it for an option. */
export const traceMissingFile = (
  git: Git["Type"],
  root: string,
  commit: string,
  path: string,
): Effect.Effect<MissingFile> =>
  Effect.gen(function* () {
    const left = (yield* TraceDeadline) - (yield* Clock.currentTimeMillis);
    // No file has a null character in its name, and no process takes one as an argument.
    if (left <= 0 || path.includes("\0")) return unknown;
    return yield* Effect.orElseSucceed(Effect.timeout(trace(git, root, commit, path), left), () => unknown);
  });
