import * as Layer from "effect/Layer";
import * as ManagedRuntime from "effect/ManagedRuntime";
import { core } from "../../layers/hosts/core.js";
import { layerNode } from "../../layers/platform/node.js";
import { layerCallbacks } from "../../layers/platform/notifier.js";
import { layerInboxFile } from "../../layers/proposer/inbox.js";
import type { Platform, Reading } from "../../services/capabilities.js";
import type { Inbox } from "../../services/Inbox.js";
export type ServerRuntime = ManagedRuntime.ManagedRuntime<Reading | Inbox | Platform, never>;

/** One for the life of the server, so that the store is read and indexed only when it changes. */
export const serverRuntime = (): ServerRuntime =>
  ManagedRuntime.make(Layer.provideMerge(layerInboxFile, core(layerNode(), layerCallbacks(undefined, console.error))));
