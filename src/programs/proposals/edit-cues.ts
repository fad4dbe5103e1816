import * as Arr from "effect/Array";
import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Struct from "effect/Struct";
import type { ReadError, WriteError } from "../../schema/errors.js";
import { cueNotes, cuesOf, withCues } from "../../schema/memory/cues.js";
import { shortIds } from "../../schema/memory/ids.js";
import { canWrite, editByHand } from "../../schema/memory/markdown.js";
import type { Memory } from "../../schema/memory/memory.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { revised } from "../../schema/memory/versions.js";
import type { Draft } from "../../schema/proposals/proposals.js";
import type { Writing } from "../../services/capabilities.js";
import type { MemoryStore } from "../../services/MemoryStore.js";
import type { Pools } from "../../services/Pools.js";
import { poolOf, projectMemories, updatePool } from "../memories/pools.js";
import { replacedBy, replacementWarnings } from "./replacement.js";

/** Parts the drafts that replace a team memory from the rest, which go to the project's pool. */
export const draftsByPool = <D extends Draft>(
  drafts: ReadonlyArray<D>,
): Effect.Effect<Readonly<Record<"project" | "team", ReadonlyArray<D>>>, ReadError, Pools | MemoryStore> =>
  Effect.gen(function* () {
    const memories = drafts.some(({ replaces }) => replaces !== undefined) ? (yield* projectMemories).memories : [];
    const teamIds = new Set(memories.filter((memory) => poolKindOf(memory) === "team").map(({ id }) => id));
    const [project, team] = Arr.partition(drafts, ({ replaces }) => replaces !== undefined && teamIds.has(replaces));
    return { project, team };
  });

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
    const grouped = yield* draftsByPool(drafts);
    const pools = yield* Effect.forEach(
      Struct.keys(grouped).filter((kind) => grouped[kind].length > 0),
      (kind) => Effect.map(poolOf(kind), (pool) => ({ pool, own: grouped[kind] })),
    );
    const results = yield* Effect.forEach(pools, ({ pool, own }) =>
      updatePool(pool, (live) => {
        const [skipped, edited] = Arr.partitionMap(own, (draft) => {
          const old = replacedBy(draft, live);
          return old ? Either.right(revised(old, withCues(old, cuesOf(draft)), now)) : Either.left(draft);
        });
        const [byHand, put] = Arr.partition(edited, canWrite);
        const warnings = [
          ...skipped.flatMap((draft) => replacementWarnings(draft, undefined, shortIds(live))),
          ...byHand.map(
            (memory) => `${editByHand(memory).message} End it with: <!-- ${cueNotes(memory).join("; ")} -->`,
          ),
        ];
        return Effect.succeed({ outcome: { edited: put }, warnings, ...(put.length > 0 && { change: { put } }) });
      }),
    );
    return { edited: results.flatMap(({ edited }) => edited), warnings: results.flatMap(({ warnings }) => warnings) };
  });
