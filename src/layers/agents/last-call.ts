import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import type { GitUnavailable } from "../../schema/errors.js";
import { fieldsOf, parseJson, textOf } from "../../schema/json.js";
import { Files } from "../../services/Files.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { textIn } from "../platform/files.js";

const locationOf = (agent: string): Effect.Effect<string, GitUnavailable, RepoIdentity> =>
  Effect.flatMap(RepoIdentity, ({ project }) => Effect.map(project, ({ file }) => `${file}.called-${agent}`));

/** For `status`. It makes no folder, so a machine on which nothing is saved or set up stays untouched. */
export const noteCall = (agent: string): Effect.Effect<void, never, Files | RepoIdentity> =>
  Effect.gen(function* () {
    const time = new Date(yield* Clock.currentTimeMillis).toISOString();
    yield* (yield* Files).writeFileString(yield* locationOf(agent), JSON.stringify({ version: 1, time }), {
      mode: 0o600,
    });
  }).pipe(Effect.ignore);

export const lastCall = (agent: string): Effect.Effect<string | null, GitUnavailable, Files | RepoIdentity> =>
  Effect.gen(function* () {
    return textOf(fieldsOf(parseJson(yield* textIn(yield* Files, yield* locationOf(agent)))).time) || null;
  });
