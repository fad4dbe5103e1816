import { join } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import type { HookFailure } from "../../schema/agents.js";
import { codecs } from "../../schema/codec.js";
import type { GitUnavailable } from "../../schema/errors.js";
import { fieldsOf, parseJson, textOf } from "../../schema/text/json.js";
import { Machine } from "../../services/Platform.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { makePrivateDirectory, readTextOrEmpty } from "../platform/files.js";

const lastCallFile = (agent: string): Effect.Effect<string, GitUnavailable, RepoIdentity> =>
  Effect.flatMap(RepoIdentity, ({ project }) => Effect.map(project, ({ file }) => `${file}.called-${agent}`));

/** Records the time of a call for `status`. It creates no folder, so a machine with nothing saved or set up stays untouched. */
export const recordCall = (agent: string): Effect.Effect<void, never, FileSystem | RepoIdentity> =>
  Effect.gen(function* () {
    const fs = yield* FileSystem;
    const time = DateTime.formatIso(yield* DateTime.now);
    yield* fs.writeFileString(yield* lastCallFile(agent), JSON.stringify({ version: 1, time }), { mode: 0o600 });
  }).pipe(Effect.ignore);

export const lastCall = Effect.fnUntraced(function* (
  agent: string,
): Effect.fn.Return<string | null, GitUnavailable, FileSystem | RepoIdentity> {
  const text = yield* readTextOrEmpty(yield* FileSystem, yield* lastCallFile(agent));
  return textOf(fieldsOf(parseJson(text)).time) || null;
});

// A hook has nowhere to show a failure, so it leaves the last one here for `status`.

const failureFile = "hook-failure";

export const recordHookFailure = (agent: string, message: string): Effect.Effect<void, never, FileSystem | Machine> =>
  Effect.gen(function* () {
    const fs = yield* FileSystem;
    const { memoryDirectory, cwd } = yield* Machine;
    const failure: HookFailure = { time: DateTime.formatIso(yield* DateTime.now), agent, directory: cwd, message };
    yield* makePrivateDirectory(fs, memoryDirectory);
    const text = (yield* codecs).hookFailure.encode(failure);
    yield* fs.writeFileString(join(memoryDirectory, failureFile), text, { mode: 0o600 });
  }).pipe(Effect.ignore);

export const lastHookFailure: Effect.Effect<HookFailure | null, never, FileSystem | Machine> = Effect.gen(function* () {
  const path = join((yield* Machine).memoryDirectory, failureFile);
  const failure = (yield* codecs).hookFailure.decode(yield* readTextOrEmpty(yield* FileSystem, path));
  return failure ? { version: 1, ...failure } : null;
});
