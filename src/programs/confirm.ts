import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { withCitation } from "../rules/changes.js";
import { checkIds, resolveIds } from "../rules/ids.js";
import type { GitUnavailable, MemoryError } from "../schema/errors.js";
import type { Ambiguous, Confirmed, NotFound } from "../schema/outcomes.js";
import { Citations } from "../services/Citations.js";
import type { Writing } from "../services/capabilities.js";
import { type Decided, MemoryStore } from "../services/MemoryStore.js";
import { requireEnabled } from "./settings.js";

type ConfirmOutcome = Confirmed | Ambiguous | NotFound;

/** Says that these memories still hold: their files are recorded again as they are now. */
export const confirmMemory = (
  ids: string | ReadonlyArray<string>,
): Effect.Effect<ConfirmOutcome, MemoryError, Writing> =>
  Effect.gen(function* () {
    const prefixes = yield* checkIds(ids);
    yield* requireEnabled;
    const citations = yield* Citations;
    return yield* (yield* MemoryStore).update(
      (live): Decided<ConfirmOutcome, GitUnavailable> =>
        Effect.gen(function* () {
          const found = resolveIds(live, prefixes);
          if (Either.isLeft(found)) return { outcome: found.left };
          const updatedAt = DateTime.formatIso(yield* DateTime.now);
          const memories = yield* Effect.forEach(found.right, (memory) =>
            Effect.map(citations.cite(memory.content), (git) => withCitation({ ...memory, updatedAt }, git)),
          );
          return { outcome: { _tag: "Confirmed", memories }, change: { put: memories } };
        }),
    );
  });
