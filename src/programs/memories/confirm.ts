import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { GitUnavailable, MemoryError } from "../../schema/errors.js";
import { deadPaths, keepWatching, staleNote } from "../../schema/memory/citations.js";
import { detailsOf, withCitation, withoutNotes } from "../../schema/memory/details.js";
import { resolveIds, type ShortId, shortIds } from "../../schema/memory/ids.js";
import type { Memory } from "../../schema/memory/memory.js";
import { revised } from "../../schema/memory/versions.js";
import type { Ambiguous, Confirmed, NotFound } from "../../schema/outcomes.js";
import { Citations } from "../../services/Citations.js";
import type { Reading, Writing } from "../../services/capabilities.js";
import type { Decided } from "../../services/MemoryStore.js";
import type { Pool } from "../../services/Pools.js";
import { requireEnabled } from "../recall/settings.js";
import { inEachPool } from "./locate.js";
import { asWritten, staleCopies, updatePool } from "./pools.js";

type ConfirmOutcome = Confirmed | Ambiguous | NotFound;

/** Cites the files again. A missing file that the text still names stays watched, so confirming cannot hide it. */
const citeAgain = Effect.fnUntraced(function* (pool: Pool, memory: Memory, shortId: ShortId) {
  if (pool.kind === "global") return { memory: withCitation(memory, undefined), warnings: [] };
  const citations = yield* Citations;
  const old = detailsOf(memory).git;
  const staleness = yield* citations.staleness(memory);
  const watched = [...Object.keys(old?.files ?? {}), ...(staleness?.moved ?? []).map(({ to }) => to)];
  const fresh = yield* citations.cite(memory.content, watched);
  const dead = staleness ? deadPaths(staleness, fresh) : [];
  if (!old || !staleness || dead.length === 0) return { memory: withCitation(memory, fresh), warnings: [] };
  const note = staleNote({ ...staleness, changed: [] });
  return {
    memory: withCitation(memory, keepWatching(old, dead, fresh)),
    warnings: [`${shortId(memory.id)} names a file that is not there, so it stays flagged until you edit it. ${note}`],
  };
});

const confirmIn = (pool: Pool, prefixes: ReadonlyArray<string>): Effect.Effect<ConfirmOutcome, MemoryError, Writing> =>
  Effect.gen(function* () {
    yield* requireEnabled;
    const outcome = yield* updatePool(
      pool,
      (live): Decided<ConfirmOutcome, GitUnavailable, Reading> =>
        Effect.gen(function* () {
          const found = resolveIds(live, prefixes);
          if (Either.isLeft(found)) return { outcome: found.left };
          const now = DateTime.formatIso(yield* DateTime.now);
          const lost = new Set(yield* staleCopies(found.right));
          const cited = yield* Effect.forEach(found.right, (memory) =>
            citeAgain(pool, revised(memory, lost.has(memory) ? withoutNotes(memory) : memory, now), shortIds(live)),
          );
          const memories = cited.map(({ memory }) => memory);
          const warnings = cited.flatMap(({ warnings }) => warnings);
          return { outcome: { _tag: "Confirmed", memories }, change: { put: memories }, warnings };
        }),
    );
    return outcome._tag === "Confirmed"
      ? { ...outcome, memories: outcome.memories.map(yield* asWritten(pool)) }
      : outcome;
  });

/** Says that these memories still hold: their files are recorded again as they are now. */
export const confirmMemory = (
  ids: string | ReadonlyArray<string>,
): Effect.Effect<ConfirmOutcome, MemoryError, Writing> =>
  inEachPool<Confirmed, Ambiguous | NotFound, MemoryError, Writing>(ids, "live", confirmIn).pipe(
    Effect.withSpan("confirmMemory"),
  );
