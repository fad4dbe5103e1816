import { execFile } from "node:child_process";
import { accessSync, constants, existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, resolve, sep } from "node:path";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Record from "effect/Record";
import { GitUnavailable } from "../../schema/errors.js";
import type { Git } from "../../services/Platform.js";

const tryOr = <A>(fallback: A, run: () => A): A => Either.getOrElse(Either.try(run), () => fallback);

const canRun = (path: string): boolean =>
  tryOr(false, () => statSync(path).isFile() && accessSync(path, constants.X_OK) === undefined);

/** The checkouts around a folder, and for a linked worktree the main one too. */
const checkoutsAround = (folder: string): ReadonlyArray<string> => {
  const dotGit = join(folder, ".git");
  const link = tryOr("", () => (statSync(dotGit).isFile() ? readFileSync(dotGit, "utf8") : ""));
  const main = /^gitdir: (.+?)[\\/]\.git[\\/]/.exec(link)?.[1];
  return [
    ...(existsSync(dotGit) ? [folder] : []),
    ...(main === undefined ? [] : [resolve(folder, main)]),
    ...(dirname(folder) === folder ? [] : checkoutsAround(dirname(folder))),
  ];
};

/**
 * The whole path of a program on PATH, and never one that a clone brought. Windows would look in the working directory
 * first, and PATH may hold "." or a project's `node_modules/.bin`.
 */
export const findProgram = (name: string, project: string): string | undefined => {
  const real = (path: string): string => tryOr(path, () => realpathSync.native(path));
  const isWithin = (path: string, root: string): boolean => join(real(path), sep).startsWith(join(real(root), sep));
  // A home folder that is a repository holds the person's own programs.
  const clones = checkoutsAround(real(project)).filter((root) => !isWithin(homedir(), root));
  const isInClone = (path: string): boolean => clones.some((root) => isWithin(path, root));
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => folder.replaceAll('"', ""))
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, process.platform === "win32" ? `${name}.exe` : name))
    .find((path) => canRun(path) && !isInClone(dirname(path)) && !isInClone(path));
};

/** A clone must not make git run a program, nor pass off one of its folders as a repository. */
const safeOptions = [
  "core.fsmonitor=false",
  "core.hooksPath=/dev/null",
  "log.showSignature=false",
  "safe.bareRepository=explicit",
].flatMap((setting) => ["-c", setting]);

/** These say where git and the person's own settings are. Any other could name another repository, or change what a path means. */
const keptVariable = /^(?!GIT_)|^GIT_(?:EXEC_PATH|CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+))$/i;

/** A partial clone would fetch what it lacks. An older git ignores the first variable, so no protocol is allowed either. */
const offline = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0" };

/** The one place that starts git. It uses `execFile`, because the streams of Effect's `Command` would add most of a Node start-up to every hook. */
export const processGit: Git = {
  run: (directory, ...args) =>
    Effect.async((resume) => {
      const unavailable = Effect.fail(
        new GitUnavailable({ directory, reason: "git could not be run. Install it, or add it to PATH." }),
      );
      const program = findProgram("git", directory);
      if (program === undefined) return resume(unavailable);
      const env = { ...Record.filter(process.env, (_, name) => keptVariable.test(name)), ...offline };
      const options = { maxBuffer: Infinity, windowsHide: true, env };
      const git = execFile(program, [...safeOptions, "-C", directory, ...args], options, (error, stdout, stderr) => {
        const exitCode = error === null ? 0 : error.code;
        resume(typeof exitCode === "number" ? Effect.succeed({ exitCode, stdout, stderr }) : unavailable);
      });
      return Effect.sync(() => void git.kill());
    }),
};
