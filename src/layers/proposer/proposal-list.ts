import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as SynchronizedRef from "effect/SynchronizedRef";
import { codecs } from "../../schema/codec.js";
import { emptyList, type SavedProposals } from "../../schema/proposals/proposals.js";
import { ProposalList } from "../../services/ProposalList.js";
import { type SideFileNeeds, sideFile } from "../store/side-file.js";

/** The list belongs to the layer value, so it stands across every `Effect.provide` of that value. */
export const layerListInMemory = (): Layer.Layer<ProposalList> => {
  const list = SynchronizedRef.unsafeMake(emptyList);
  return Layer.succeed(ProposalList, {
    read: SynchronizedRef.get(list),
    modify: <A, E>(
      change: (list: SavedProposals) => Effect.Effect<readonly [A, SavedProposals], E>,
    ): Effect.Effect<A, E> => SynchronizedRef.modifyEffect(list, change),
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
