import * as Layer from "effect/Layer";
import type { Proposing } from "../../services/capabilities.js";
import type { Notifier } from "../../services/Notifier.js";
import { coreOn, type Platform, Writable } from "../core.js";
import { LatestConversation } from "../latest-conversation.js";
import { fileProposalList } from "../proposal-list.js";
import { CueProposer } from "../proposer.js";

export type Standalone = Proposing | Platform;

/** For the binary: the conversation is an agent's latest transcript, and the list lasts between invocations. */
export const standaloneHost = (
  platform: Layer.Layer<Platform>,
  notifier: Layer.Layer<Notifier>,
): Layer.Layer<Standalone> =>
  Layer.mergeAll(Writable, CueProposer, LatestConversation, fileProposalList("proposals")).pipe(
    Layer.provideMerge(coreOn(platform, notifier)),
  );
