import * as Effect from "effect/Effect";
import type { ReadError } from "../../schema/errors.js";
import { parseStore } from "../../schema/memory/store-file.js";
import { type EarlierPool, isNeighbour, type OtherPool } from "../../schema/project.js";
import { comparable } from "../../schema/text/text.js";
import type { MemoryStore } from "../../services/MemoryStore.js";
import type { Files } from "../../services/Platform.js";
import type { RepoIdentity } from "../../services/RepoIdentity.js";
import { readBytes } from "../platform/files.js";

/** The identity's leads that hold something which the current pool has never held. */
export const findEarlierPools = (
  fs: Files["Type"],
  identity: RepoIdentity["Type"],
  store: Pick<MemoryStore["Type"], "read" | "deleted">,
): Effect.Effect<ReadonlyArray<EarlierPool>, ReadError> =>
  Effect.gen(function* () {
    const leads: ReadonlyArray<OtherPool> = identity.leads
      ? yield* identity.leads
      : (yield* identity.earlierFiles).map((file) => ({ file }));
    if (leads.length === 0) return [];
    const { memories } = yield* store.read;
    const held = [...memories, ...(yield* store.deleted).map(({ memory }) => memory)];
    const known = new Set(held.map(({ content }) => comparable(content)));
    const pools: Array<EarlierPool> = [];
    for (const lead of leads) {
      if (memories.length > 0 && isNeighbour(lead)) continue;
      const bytes = yield* Effect.orElseSucceed(readBytes(fs, lead.file), () => undefined);
      const theirs = parseStore(bytes ?? new Uint8Array()).memories;
      const count = theirs.filter(({ content }) => !known.has(comparable(content))).length;
      if (count > 0) pools.push({ ...lead, count });
    }
    return pools;
  }).pipe(Effect.withSpan("MemoryStore.earlierPools"));
