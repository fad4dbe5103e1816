import * as Layer from "effect/Layer";
import type { AgentSettings } from "../../services/AgentSettings.js";
import type { Platform, Proposing } from "../../services/capabilities.js";
import type { Notifier } from "../../services/Notifier.js";
import { layerLatestConversation } from "../proposer/latest-conversation.js";
import { listInFile } from "../proposer/proposals.js";
import { layerAgentFiles } from "../settings/agent-settings.js";
import { core, proposing } from "./core.js";

export type Standalone = Proposing | AgentSettings | Platform;

/** For the binary: the conversation is an agent's latest transcript, and the list lasts between invocations. */
export const standaloneHost = (
  platform: Layer.Layer<Platform>,
  notifier: Layer.Layer<Notifier>,
): Layer.Layer<Standalone> =>
  Layer.mergeAll(proposing(listInFile("proposals")), layerLatestConversation, layerAgentFiles).pipe(
    Layer.provideMerge(core(platform, notifier)),
  );
