import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { type MemoryError, SecretRefused, TooManyPins, usage } from "../../schema/errors.js";
import { hasTooManyPins } from "../../schema/memory/changes.js";
import { checkContent } from "../../schema/memory/content.js";
import { checkCues, cueNotes, cuesOf, withCues } from "../../schema/memory/cues.js";
import { detailsOf, isPinned, isPrivate, pathsOf, whenOf, withCitation, withPin } from "../../schema/memory/details.js";
import { checkIds, resolveIds, shortIds } from "../../schema/memory/ids.js";
import { canWrite, secretMessage, textKey } from "../../schema/memory/markdown.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { limits, type Memory } from "../../schema/memory.js";
import type { Ambiguous, NotFound, SharedMemories } from "../../schema/outcomes.js";
import { findSecret } from "../../schema/text/secrets.js";
import { Citations } from "../../services/Citations.js";
import type { Writing } from "../../services/capabilities.js";
import type { Decided } from "../../services/MemoryStore.js";
import type { Pool } from "../../services/Pools.js";
import { WriteAccess } from "../../services/WriteAccess.js";
import { asWritten, ownPool, removeMoved, teamPool, updatePool, visibleMemories } from "../memories/pools.js";
import { requireEnabled } from "../memories/settings.js";

const reasonToKeep = (memory: Memory): string | undefined => {
  if (poolKindOf(memory) === "global")
    return "It is global, and so your own. Save it for the team with remember --team.";
  if (isPrivate(memory)) return "It is private. Change that with edit --shared.";
  const checked = Either.andThen(checkContent(memory.content), () => checkCues(cuesOf(memory)));
  if (Either.isRight(checked)) return undefined;
  return checked.left._tag === "SecretRefused" ? secretMessage(checked.left.kind) : checked.left.message;
};

const withCuesAndPinOf = (own: Memory, line: Memory): Memory =>
  withCues(withPin(line, isPinned(own) || isPinned(line)), {
    paths: Arr.union(pathsOf(line), pathsOf(own)).slice(0, limits.cues),
    when: Arr.union(whenOf(line), whenOf(own)).slice(0, limits.cues),
    before: Arr.union(detailsOf(line).before, detailsOf(own).before).slice(0, limits.cues),
  });

/** Writes one new file. A text that the team's folder has already keeps its place there, and gains the cues and the pin. */
const addToTeam = Effect.fnUntraced(function* (pool: Pool, memories: ReadonlyArray<Memory>) {
  const citations = yield* Citations;
  const cited = yield* citations.citeEach(memories.map((memory) => (detailsOf(memory).git ? "" : memory.content)));
  const shared = yield* updatePool(pool, (live): Decided<Pick<SharedMemories, "memories">, TooManyPins> => {
    const byText = new Map(live.filter(canWrite).map((memory) => [textKey(memory), memory]));
    const put = memories.map((memory, at) => {
      const same = byText.get(textKey(memory));
      // The old file may hold this id with another text, which must not be replaced.
      return same
        ? withCuesAndPinOf(memory, same)
        : withCitation({ ...memory, id: `new ${memory.id}` }, detailsOf(memory).git ?? cited[at]);
    });
    return hasTooManyPins(live, put)
      ? new TooManyPins()
      : Effect.succeed({ outcome: { memories: put }, change: { put } });
  });
  return { ...shared, memories: shared.memories.map(yield* asWritten(pool)) };
});

/**
 * Moves the person's own memories into the team's folder, where each gets a new id. The old one stays in the trash.
 * Of named ids, all are shared or none.
 */
export const shareMemories = Effect.fn("shareMemories")(function* (
  which: string | ReadonlyArray<string> | { readonly all: true },
): Effect.fn.Return<SharedMemories | Ambiguous | NotFound, MemoryError, Writing> {
  const writeAccess = yield* WriteAccess;
  yield* writeAccess.check;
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
  const { memories, warnings } = yield* addToTeam(team, own);
  const removalWarnings = yield* removeMoved(project, own, "shared");
  return {
    _tag: "Shared",
    memories: [...alreadyShared, ...memories],
    refused,
    warnings: [...warnings, ...removalWarnings],
  };
});
