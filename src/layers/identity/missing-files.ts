import * as Clock from "effect/Clock";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import { noCommit } from "../../schema/memory/citations.js";
import type { Git } from "../../services/Platform.js";

/** What became of a cited file that is not on disk. Git has no trace of an `unknown` one. */
export type MissingFile =
  { readonly _tag: "deleted" | "elsewhere" | "unknown" } | { readonly _tag: "moved"; readonly to: string };

const unknown: MissingFile = { _tag: "unknown" };

/** Git is not asked about missing files after this time, so a hurried host gets a plainer warning, not a late one. */
export class TraceDeadline extends Context.Reference<TraceDeadline>()("nanocoder-memory/TraceDeadline", {
  defaultValue: (): number => Infinity,
}) {}

/** Stops a cloned repository's config from running a program, and stops git from reading paths as patterns. */
export const safeGitOptions: ReadonlyArray<string> = ["-c", "core.fsmonitor=false", "--literal-pathspecs"];

const trace = Effect.fnUntraced(function* (git: Git["Type"], root: string, commit: string, path: string) {
  const run = (...args: ReadonlyArray<string>) => git.run(root, ...safeGitOptions, ...args);
  const lastChange = (...range: ReadonlyArray<string>) =>
    Effect.map(run("rev-list", "-1", "--ignore-missing", ...range, "--", path), ({ stdout }) => stdout.trim());

  const isInHead = (yield* run("ls-tree", "HEAD", "--", path)).stdout !== "";
  const removal = isInHead ? "" : yield* lastChange("HEAD", `^${commit}`);
  if (isInHead || removal !== "") {
    const lastSeen = isInHead ? "HEAD" : `${removal}^`;
    const listRenames = ["diff-index", "--cached", "-M", "--diff-filter=R", "--name-status", "-z"];
    const renames = yield* run(...listRenames, lastSeen, "--");
    // The fields come in threes: status, old path, new path.
    const to = renames.stdout.split("\0").find((_, at, fields) => at % 3 === 2 && fields[at - 1] === path);
    return (to === undefined ? { _tag: "deleted" } : { _tag: "moved", to }) satisfies MissingFile;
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
