import * as Effect from "effect/Effect";
import type { BadUsage, GitUnavailable, SecretRefused } from "../../schema/errors.js";
import { checkCues, deadGlobWarning } from "../../schema/memory/cues.js";
import type { Citation, Cues } from "../../schema/memory/memory.js";
import { Citations } from "../../services/Citations.js";
import type { Pool } from "../../services/Pools.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";

export interface CheckedLinks {
  readonly cues: Cues;
  /** The files that the text names. */
  readonly git: Citation | undefined;
  readonly warnings: ReadonlyArray<string>;
}

/** Checks a memory's cues and finds the files that its text names. A global memory has no files of its own. */
export const checkLinks = (
  pool: Pool,
  content: string | undefined,
  options: Cues & { readonly allowSecret?: boolean | undefined },
): Effect.Effect<CheckedLinks, GitUnavailable | BadUsage | SecretRefused, RepoIdentity | Citations> =>
  Effect.gen(function* () {
    if (pool.kind === "global") {
      return { cues: yield* checkCues(options, "", options.allowSecret), git: undefined, warnings: [] };
    }
    const citations = yield* Citations;
    const cues = yield* checkCues(options, (yield* (yield* RepoIdentity).project).root, options.allowSecret);
    const git = content === undefined ? undefined : yield* citations.cite(content);
    return { cues, git, warnings: (yield* citations.deadGlobs(cues.paths ?? [])).map(deadGlobWarning) };
  });
