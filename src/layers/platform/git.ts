import { execFile } from "node:child_process";
import * as Effect from "effect/Effect";
import { GitUnavailable } from "../../schema/errors.js";
import type { Git } from "../../services/Platform.js";

const reason = "git could not be run. Install it, or add it to PATH.";

/** Uses `execFile`, because the streams of Effect's `Command` would add most of a Node start-up to every hook. */
export const processGit: Git["Type"] = {
  run: (directory, ...args) =>
    Effect.async((resume) => {
      const options = { maxBuffer: Infinity, windowsHide: true };
      const git = execFile("git", ["-C", directory, ...args], options, (error, stdout, stderr) => {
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
