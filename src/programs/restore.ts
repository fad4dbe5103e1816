import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { hasTooManyPins } from "../rules/changes.js";
import { checkIds, resolveIds, shortId } from "../rules/ids.js";
import { comparable } from "../rules/text.js";
import { type MemoryError, type ReadError, TooManyPins } from "../schema/errors.js";
import type { Memory, TrashEntry } from "../schema/memory.js";
import type { Ambiguous, NotFound, NothingToRestore, Restored } from "../schema/outcomes.js";
import type { Writing } from "../services/capabilities.js";
import { type Decided, MemoryStore } from "../services/MemoryStore.js";
import { requireEnabled } from "./settings.js";

type RestoreOutcome = Restored | NothingToRestore | Ambiguous | NotFound;

/** What a restore itself set aside is passed over, so that each bare restore goes one step further back. */
const lastOperation = (trash: ReadonlyArray<TrashEntry>): ReadonlyArray<Memory> => {
  const last = trash.findLast(({ reason }) => reason !== "undone");
  return trash.filter(({ operation }) => operation === last?.operation).map(({ memory }) => memory);
};

/** Brings back the latest trashed version of each id. With none, undoes the last removal or edit. Never evicts. */
export const restoreMemory = (
  ids: string | ReadonlyArray<string> = [],
): Effect.Effect<RestoreOutcome, MemoryError, Writing> =>
  Effect.gen(function* () {
    const prefixes = typeof ids !== "string" && ids.length === 0 ? undefined : yield* checkIds(ids);
    yield* requireEnabled;
    const store = yield* MemoryStore;
    return yield* store.update(
      (live): Decided<RestoreOutcome, ReadError | TooManyPins> =>
        Effect.gen(function* () {
          const trash = yield* store.deleted;
          const holders = new Map(live.map(({ id, content }) => [comparable(content), id]));
          const isUseful = ({ id, content }: Memory): boolean => (holders.get(comparable(content)) ?? id) === id;
          const chosen = prefixes
            ? resolveIds(trash.map(({ memory }) => memory).reverse(), prefixes)
            : Either.right(lastOperation(trash));
          if (Either.isLeft(chosen)) return { outcome: chosen.left };
          if (chosen.right.length === 0)
            return { outcome: { _tag: "NothingToRestore", message: "There is nothing to restore." } };
          const memories = chosen.right.filter(isUseful);
          if (hasTooManyPins(live, memories)) return yield* new TooManyPins();
          return {
            outcome: { _tag: "Restored", memories },
            change: { put: memories, replacedAs: "undone" },
            warnings: chosen.right
              .filter((memory) => !isUseful(memory))
              .map(
                ({ id }) =>
                  `${shortId(id)} stays in the trash, because the same text has been saved again. Restore any others by id.`,
              ),
          };
        }),
    );
  });
