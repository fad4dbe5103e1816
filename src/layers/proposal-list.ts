import type * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as SynchronizedRef from "effect/SynchronizedRef";
import type { StandingList } from "../schema/proposals.js";
import { emptyList, isStandingList } from "../schema/proposals.js";
import type { FileLock } from "../services/FileLock.js";
import type { Files } from "../services/Files.js";
import { ProposalList } from "../services/ProposalList.js";
import type { RepoIdentity } from "../services/RepoIdentity.js";
import { sideFile } from "./side-file.js";

/** The list belongs to the layer value, so it stands across every `Effect.provide` of that value. */
export const inMemoryProposalList = (): Layer.Layer<ProposalList> => {
  const list = SynchronizedRef.unsafeMake(emptyList);
  return Layer.succeed(ProposalList, {
    read: SynchronizedRef.get(list),
    modify: <A, E>(change: (list: StandingList) => Effect.Effect<readonly [A, StandingList], E>): Effect.Effect<A, E> =>
      SynchronizedRef.modifyEffect(list, change),
  });
};

export const fileProposalList = (suffix: string): Layer.Layer<ProposalList, never, Files | FileLock | RepoIdentity> =>
  Layer.effect(ProposalList, sideFile(suffix, isStandingList, emptyList));
