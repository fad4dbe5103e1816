import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { type MemoryError, SecretRefused, TooManyPins, usage } from "../../schema/errors.js";
import { hasTooManyPins } from "../../schema/memory/changes.js";
import { cueNotes, withCues } from "../../schema/memory/cues.js";
import { detailsOf, isPinned, isPrivate, pathsOf, whenOf, withCitation, withPin } from "../../schema/memory/details.js";
import { checkIds, resolveIds, shortIds } from "../../schema/memory/ids.js";
import { limits, type Memory } from "../../schema/memory/memory.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import type { Ambiguous, NotFound } from "../../schema/outcomes.js";
import { reasonNotToShare } from "../../schema/team/read-lines.js";
import { findSecret } from "../../schema/text/secrets.js";
import { comparable } from "../../schema/text/text.js";
import { Citations } from "../../services/Citations.js";
import type { Writing } from "../../services/capabilities.js";
import type { Decided } from "../../services/MemoryStore.js";
import type { Pool } from "../../services/Pools.js";
import { WriteAccess } from "../../services/WriteAccess.js";
import { leavePool } from "../memories/move.js";
import { ownPool, teamPool, visibleMemories } from "../memories/pools.js";
import { updatePool } from "../memories/update.js";
import { requireEnabled } from "../recall/settings.js";

export interface SharedMemories {
  readonly _tag: "Shared";
  /** As the team's file now holds them. */
  readonly memories: ReadonlyArray<Memory>;
  /** What `all` could not share, each with the reason. Private memories are passed over without one. */
  readonly refused: ReadonlyArray<{ readonly id: string; readonly reason: string }>;
  readonly warnings: ReadonlyArray<string>;
}

const reasonToKeep = (memory: Memory): string | undefined => {
  if (poolKindOf(memory) === "global")
    return "It is global, and so your own. Save it for the team with remember --team.";
  if (isPrivate(memory)) return "It is private. Change that with edit --shared.";
  return reasonNotToShare(memory);
};

const withCuesAndPinOf = (own: Memory, line: Memory): Memory =>
  withCues(withPin(line, isPinned(own) || isPinned(line)), {
    paths: Arr.union(pathsOf(line), pathsOf(own)).slice(0, limits.cues),
    when: Arr.union(whenOf(line), whenOf(own)).slice(0, limits.cues),
  });

/** Writes the lines. A text that the file has under another id keeps that line, which gains its cues and pin. */
const addToFile = Effect.fnUntraced(function* (pool: Pool, memories: ReadonlyArray<Memory>) {
  const citations = yield* (yield* Citations).citeEach(
    memories.map((memory) => (detailsOf(memory).git ? "" : memory.content)),
  );
  return yield* updatePool(pool, (live): Decided<Pick<SharedMemories, "memories">, TooManyPins> => {
    const byText = new Map(live.map((memory) => [comparable(memory.content), memory]));
    const put: Array<Memory> = [];
    const lines = memories.map((memory, at) => {
      const same = byText.get(comparable(memory.content));
      const line =
        same && same.id !== memory.id
          ? withCuesAndPinOf(memory, same)
          : { ...withCitation(memory, detailsOf(memory).git ?? citations[at]), team: true };
      put.push(line);
      return line;
    });
    if (hasTooManyPins(live, put)) return new TooManyPins();
    return Effect.succeed({ outcome: { memories: lines }, ...(put.length > 0 ? { change: { put } } : {}) });
  });
});

/**
 * Moves the person's own memories into the team's file. Each keeps its id, and goes to the person's trash as "cleared".
 * Of named ids, all are shared or none.
 */
export const shareMemories = (
  which: string | ReadonlyArray<string> | { readonly all: true },
): Effect.Effect<SharedMemories | Ambiguous | NotFound, MemoryError, Writing> =>
  Effect.gen(function* () {
    yield* (yield* WriteAccess).check;
    yield* requireEnabled;
    const team = yield* teamPool;
    const project = yield* ownPool();
    const isAll = typeof which !== "string" && "all" in which;
    const found = isAll
      ? Either.right((yield* project.store.read).memories.filter((memory) => !isPrivate(memory)))
      : resolveIds((yield* visibleMemories).memories, yield* checkIds(which));
    if (Either.isLeft(found)) return found.left;
    const [asked, alreadyShared] = Arr.partition(found.right, (memory) => poolKindOf(memory) === "team");
    const [refused, own] = Arr.partitionMap(asked, (memory) => {
      const reason = reasonToKeep(memory);
      return reason === undefined ? Either.right(memory) : Either.left({ id: memory.id, reason });
    });
    if (!isAll && refused[0]) {
      const kind = asked.map((memory) => findSecret([memory.content, ...cueNotes(memory)].join("\n"))).find(Boolean);
      if (kind) return yield* new SecretRefused({ kind, isForTeam: true });
      return yield* usage(`${shortIds(asked)(refused[0].id)} cannot be shared, so nothing was. ${refused[0].reason}`);
    }
    if (own.length === 0) return { _tag: "Shared", memories: alreadyShared, refused, warnings: [] } as const;
    const { memories, warnings } = yield* addToFile(team, own);
    const leftWith = yield* leavePool(project, own, "cleared");
    return {
      _tag: "Shared",
      memories: [...alreadyShared, ...memories],
      refused,
      warnings: [...warnings, ...leftWith],
    } as const;
  }).pipe(Effect.withSpan("shareMemories"));
