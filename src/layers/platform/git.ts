import { execFile } from "node:child_process";
import * as Effect from "effect/Effect";
import { GitUnavailable } from "../../schema/errors.js";
import type { Git } from "../../services/Platform.js";

const reason = "git could not be run. Install it, or add it to PATH.";

/** A clone's configuration must not make git run a program. */
const safeOptions = ["core.fsmonitor=false", "core.hooksPath=/dev/null", "log.showSignature=false"].flatMap(
  (setting) => ["-c", setting],
);

/** A partial clone would fetch what it lacks. An older git ignores the first variable, so no protocol is allowed either. */
const offline = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0" };

/** The one place that starts git. It uses `execFile`, because the streams of Effect's `Command` would add most of a Node start-up to every hook. */
export const processGit: Git["Type"] = {
  run: (directory, ...args) =>
    Effect.async((resume) => {
      const options = { maxBuffer: Infinity, windowsHide: true, env: { ...process.env, ...offline } };
      const git = execFile("git", [...safeOptions, "-C", directory, ...args], options, (error, stdout, stderr) => {
        const exitCode = error === null ? 0 : error.code;
        resume(
          typeof exitCode === "number"
            ? Effect.succeed({ exitCode, stdout, stderr })
            : Effect.fail(new GitUnavailable({ directory, reason })),
        );
      });
      return Effect.sync(() => void git.kill());
    }),
};
