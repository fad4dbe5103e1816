import * as Arr from "effect/Array";
import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { ReadError, WriteError } from "../../schema/errors.js";
import { cuesOf, withCues } from "../../schema/memory/cues.js";
import { shortIds } from "../../schema/memory/ids.js";
import type { Memory } from "../../schema/memory/memory.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { revised } from "../../schema/memory/versions.js";
import type { Draft } from "../../schema/proposals/proposals.js";
import type { Writing } from "../../services/capabilities.js";
import type { MemoryStore } from "../../services/MemoryStore.js";
import type { Pool, Pools } from "../../services/Pools.js";
import { poolOf, projectMemories } from "../memories/pools.js";
import { updatePool } from "../memories/update.js";
import { replacedBy, replacementWarnings } from "./replacement.js";

/** The team's pool for a draft that replaces a team memory, and otherwise the project's. */
export const poolForDraft = ({ replaces }: Draft): Effect.Effect<Pool, ReadError, Pools | MemoryStore> =>
  replaces === undefined
    ? poolOf("project")
    : Effect.flatMap(projectMemories, ({ memories }) =>
        poolOf(memories.some((memory) => memory.id === replaces && poolKindOf(memory) === "team") ? "team" : "project"),
      );

/** Gives memories the cues of these drafts, in one write to each pool. A memory whose text has changed since is left alone. */
export const editCues = (
  drafts: ReadonlyArray<Draft>,
): Effect.Effect<
  { readonly edited: ReadonlyArray<Memory>; readonly warnings: ReadonlyArray<string> },
  WriteError,
  Writing
> =>
  Effect.gen(function* () {
    const now = DateTime.formatIso(yield* DateTime.now);
    const pools = yield* Effect.forEach(drafts, poolForDraft);
    const results = yield* Effect.forEach(
      Arr.dedupeWith(pools, (a, b) => a.kind === b.kind),
      (pool) =>
        updatePool(pool, (live) => {
          const own = drafts.filter((_, at) => pools[at]?.kind === pool.kind);
          const [skipped, edited] = Arr.partitionMap(own, (draft) => {
            const old = replacedBy(draft, live);
            return old ? Either.right(revised(old, withCues(old, cuesOf(draft)), now)) : Either.left(draft);
          });
          const warnings = skipped.flatMap((draft) => replacementWarnings(draft, undefined, shortIds(live)));
          return Effect.succeed({
            outcome: { edited },
            warnings,
            ...(edited.length > 0 ? { change: { put: edited } } : {}),
          });
        }),
    );
    return { edited: results.flatMap(({ edited }) => edited), warnings: results.flatMap(({ warnings }) => warnings) };
  });
