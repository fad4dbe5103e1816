import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as SynchronizedRef from "effect/SynchronizedRef";
import { codecs } from "../../schema/codec.js";
import type { StandingList } from "../../schema/proposals.js";
import { emptyList } from "../../schema/proposals.js";
import { ProposalList } from "../../services/ProposalList.js";
import type { SideFileNeeds } from "../store/side-file.js";
import { sideFile } from "../store/side-file.js";

/** The list belongs to the layer value, so it stands across every `Effect.provide` of that value. */
export const layerListInMemory = (): Layer.Layer<ProposalList> => {
  const list = SynchronizedRef.unsafeMake(emptyList);
  return Layer.succeed(ProposalList, {
    read: SynchronizedRef.get(list),
    modify: <A, E>(change: (list: StandingList) => Effect.Effect<readonly [A, StandingList], E>): Effect.Effect<A, E> =>
      SynchronizedRef.modifyEffect(list, change),
  });
};

export const layerListFile = (suffix: string): Layer.Layer<ProposalList, never, SideFileNeeds> =>
  Layer.effect(
    ProposalList,
    sideFile(
      suffix,
      Effect.map(codecs, ({ proposalList }) => proposalList),
      emptyList,
    ),
  );
