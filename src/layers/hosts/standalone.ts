import * as Layer from "effect/Layer";
import type { AgentSettings } from "../../services/AgentSettings.js";
import type { Proposing } from "../../services/capabilities.js";
import type { Notifier } from "../../services/Notifier.js";
import type { Platform } from "../../services/Platform.js";
import { layerAgentFiles } from "../agents/agent-settings.js";
import { layerLatestConversation } from "../agents/latest-conversation.js";
import { listInFile } from "../proposer/proposals.js";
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
