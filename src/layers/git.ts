import * as Command from "@effect/platform/Command";
import { CommandExecutor } from "@effect/platform/CommandExecutor";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Stream from "effect/Stream";
import { GitUnavailable } from "../schema/errors.js";
import { Git } from "../services/Git.js";

const text = <E>(output: Stream.Stream<Uint8Array, E>): Effect.Effect<string, E> =>
  Stream.mkString(Stream.decodeText(output));

export const CommandGit: Layer.Layer<Git, never, CommandExecutor> = Layer.effect(
  Git,
  Effect.map(CommandExecutor, (executor) => ({
    run: (directory, ...args) =>
      executor.start(Command.make("git", "-C", directory, ...args)).pipe(
        Effect.flatMap((git) =>
          Effect.all(
            { exitCode: git.exitCode, stdout: text(git.stdout), stderr: text(git.stderr) },
            { concurrency: 3 },
          ),
        ),
        Effect.scoped,
        Effect.mapError(
          () => new GitUnavailable({ directory, reason: "git could not be run. Install it, or add it to PATH." }),
        ),
      ),
  })),
);
