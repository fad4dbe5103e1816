import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { HostUnsupported } from "../../schema/errors.js";
import type { ConversationSource } from "../../schema/host-options.js";
import { itemsOf } from "../../schema/text/json.js";
import { Conversation } from "../../services/Conversation.js";
import type { Platform, Proposing, Services } from "../../services/capabilities.js";
import type { Notifier } from "../../services/Notifier.js";
import { listInMemory } from "../proposer/proposals.js";
import { core, proposing } from "./core.js";

/** A host that holds its conversation, and its proposal list, in memory. */
export const liveHost = (
  platform: Layer.Layer<Platform>,
  notifier: Layer.Layer<Notifier>,
  conversation: ConversationSource = [],
  own?: Services,
): Layer.Layer<Proposing> =>
  Layer.mergeAll(
    proposing(listInMemory(), own),
    Layer.succeed(Conversation, {
      messages: Effect.tryPromise({
        try: async () => itemsOf(typeof conversation === "function" ? await conversation() : conversation),
        catch: (cause) => new HostUnsupported({ host: "embedding", needs: "proposals", reason: String(cause) }),
      }),
    }),
  ).pipe(Layer.provideMerge(core(platform, notifier, own)), Layer.fresh);
