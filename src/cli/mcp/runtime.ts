import * as Layer from "effect/Layer";
import * as ManagedRuntime from "effect/ManagedRuntime";
import { core } from "../../layers/hosts/core.js";
import { layerNode } from "../../layers/platform/node.js";
import { layerCallbacks } from "../../layers/platform/notifier.js";
import { layerProposals, listInMemory } from "../../layers/proposer/proposals.js";
import type { Platform, Reading } from "../../services/capabilities.js";
import type { Proposals } from "../../services/Proposals.js";

export type ServerRuntime = ManagedRuntime.ManagedRuntime<Reading | Proposals | Platform, never>;

/** One for the life of the server, so that the store is read and indexed only when it changes. */
export const serverRuntime = (): ServerRuntime =>
  ManagedRuntime.make(
    Layer.provideMerge(layerProposals(listInMemory()), core(layerNode(), layerCallbacks(undefined, console.error))),
  );
