import * as Layer from "effect/Layer";
import type { AgentSettings } from "../../services/AgentSettings.js";
import type { Platform, Proposing } from "../../services/capabilities.js";
import type { Notifier } from "../../services/Notifier.js";
import type { SharedFile } from "../../services/SharedFile.js";
import { layerLatestConversation } from "../proposer/latest-conversation.js";
import { layerListFile } from "../proposer/proposal-list.js";
import { layerAgentFiles } from "../settings/agent-settings.js";
import { layerSharedFile } from "../store/shared-file.js";
import { core, proposing } from "./core.js";

export type Standalone = Proposing | AgentSettings | SharedFile | Platform;

/** For the binary: the conversation is an agent's latest transcript, and the list lasts between invocations. */
export const standaloneHost = (
  platform: Layer.Layer<Platform>,
  notifier: Layer.Layer<Notifier>,
): Layer.Layer<Standalone> =>
  Layer.mergeAll(
    proposing(),
    layerLatestConversation,
    layerAgentFiles,
    layerSharedFile,
    layerListFile("proposals"),
  ).pipe(Layer.provideMerge(core(platform, notifier)));
