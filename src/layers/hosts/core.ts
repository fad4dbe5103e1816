import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { HostUnsupported } from "../../schema/errors.js";
import type { ConversationSource } from "../../schema/host-options.js";
import { itemsOf } from "../../schema/text/json.js";
import { Conversation } from "../../services/Conversation.js";
import type { Proposing, Reading, Services } from "../../services/capabilities.js";
import type { Notifier } from "../../services/Notifier.js";
import type { Platform } from "../../services/Platform.js";
import { Proposals } from "../../services/Proposals.js";
import { Proposer } from "../../services/Proposer.js";
import { WriteAccess } from "../../services/WriteAccess.js";
import { toMessages } from "../agents/transcripts.js";
import { layerCitations } from "../identity/citations.js";
import { layerGit } from "../identity/git.js";
import { layerPidFile } from "../lock/pid-file.js";
import { layerMarkdown } from "../markdown/markdown.js";
import { type ListStorage, layerProposals, listInMemory } from "../proposer/proposals.js";
import { layerCues } from "../proposer/proposer.js";
import { layerKeywords } from "../recall/ranker.js";
import { layerPreferences } from "../settings/preferences.js";
import { layerJsonFile } from "../store/json-file.js";
import { layerPools } from "../store/pools.js";

/** The one graph of services that every host has, with the host's replacements. Each layer may use those below it. */
export const core = (
  platform: Layer.Layer<Platform>,
  notifier: Layer.Layer<Notifier>,
  own: Services = {},
): Layer.Layer<Reading | Platform> =>
  (own.recall ?? layerKeywords).pipe(
    Layer.provideMerge(layerPools),
    Layer.provideMerge(own.store ?? layerJsonFile),
    Layer.provideMerge(layerMarkdown),
    Layer.provideMerge(layerCitations),
    Layer.provideMerge(own.settings ?? layerPreferences),
    Layer.provideMerge(own.identity ?? layerGit),
    Layer.provideMerge(own.lock ?? layerPidFile),
    Layer.provideMerge(notifier),
    Layer.provideMerge(platform),
    // Effect would otherwise share one project's services with another's host.
    Layer.fresh,
  );

export const writable: Layer.Layer<WriteAccess> = Layer.succeed(WriteAccess, {
  check: Effect.void,
  requirePerson: Effect.void,
});

/** What a host that proposes adds to the core, besides its conversation. */
export const proposing = (
  list: ListStorage,
  own: Services = {},
): Layer.Layer<Proposer | Proposals | WriteAccess, never, Reading | Platform> =>
  Layer.provideMerge(own.proposer ?? layerCues, Layer.merge(layerProposals(list), writable));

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
      toMessages,
      messages: Effect.tryPromise({
        try: async () => itemsOf(typeof conversation === "function" ? await conversation() : conversation),
        catch: (cause) => new HostUnsupported({ host: "embedding", needs: "proposals", reason: String(cause) }),
      }),
    }),
  ).pipe(Layer.provideMerge(core(platform, notifier, own)), Layer.fresh);

/** Stand-ins for the services that a host may lack, so that a caller without types gets `HostUnsupported`. */
export const refusals = (host: string): Layer.Layer<Exclude<Proposing, Reading>> => {
  const noWrites = Effect.fail(new HostUnsupported({ host, needs: "writes" }));
  const noProposals = Effect.fail(new HostUnsupported({ host, needs: "proposals" }));
  return Layer.mergeAll(
    Layer.succeed(WriteAccess, { check: noWrites, requirePerson: noWrites }),
    Layer.succeed(Conversation, { toMessages, messages: noProposals }),
    Layer.succeed(Proposer, { fromConversation: () => noProposals, fromNotes: () => noProposals }),
    Layer.succeed(Proposals, {
      list: noProposals,
      suggestions: noProposals,
      suggest: () => noProposals,
      wasDeclined: () => noProposals,
      claimQuestion: noProposals,
      invite: noProposals,
      modify: () => noProposals,
    }),
  );
};
