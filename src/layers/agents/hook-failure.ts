import { join } from "node:path";
import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import type { HookFailure } from "../../schema/agents.js";
import { codecs } from "../../schema/codec.js";
import { Files } from "../../services/Files.js";
import { Workspace } from "../../services/Workspace.js";
import { makePrivateDirectory, textIn } from "../platform/files.js";

// A hook has nowhere to show a failure, so it leaves the last one here for `status`.

const name = "hook-failure";

export const recordHookFailure = (agent: string, message: string): Effect.Effect<void, never, Files | Workspace> =>
  Effect.gen(function* () {
    const fs = yield* Files;
    const { memoryDirectory, cwd } = yield* Workspace;
    const failure: HookFailure = { time: DateTime.formatIso(yield* DateTime.now), agent, directory: cwd, message };
    yield* makePrivateDirectory(fs, memoryDirectory);
    yield* fs.writeFileString(join(memoryDirectory, name), (yield* codecs).hookFailure.encode(failure), {
      mode: 0o600,
    });
  }).pipe(Effect.ignore);

export const lastHookFailure: Effect.Effect<HookFailure | null, never, Files | Workspace> = Effect.gen(function* () {
  const path = join((yield* Workspace).memoryDirectory, name);
  const failure = (yield* codecs).hookFailure.decode(yield* textIn(yield* Files, path));
  return failure ? { version: 1, ...failure } : null;
});
