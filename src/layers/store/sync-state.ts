import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { codecs } from "../../schema/codec.js";
import { neverSynced } from "../../schema/sync.js";
import { SyncState } from "../../services/SyncState.js";
import { type SideFileNeeds, sideFile } from "./side-file.js";

export const layerSyncStateFile: Layer.Layer<SyncState, never, SideFileNeeds> = Layer.effect(
  SyncState,
  sideFile(
    "sync",
    Effect.map(codecs, ({ syncState }) => syncState),
    neverSynced,
  ),
);
