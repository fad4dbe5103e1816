import type { FileSystem } from "@effect/platform/FileSystem";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { Scope } from "effect/Scope";
import { HostUnsupported } from "../../schema/errors.js";
import type { ConversationSource } from "../../schema/host-options.js";
import { itemsOf } from "../../schema/text/json.js";
import { Conversation } from "../../services/Conversation.js";
import type { Proposing, Reading, Services } from "../../services/capabilities.js";
import type { FileLock } from "../../services/FileLock.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import type { Notifier } from "../../services/Notifier.js";
import type { Platform } from "../../services/Platform.js";
import { Proposals } from "../../services/Proposals.js";
import { Proposer } from "../../services/Proposer.js";
import { Recall } from "../../services/Recall.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { Settings } from "../../services/Settings.js";
import { SharedFile } from "../../services/SharedFile.js";
import { WriteAccess } from "../../services/WriteAccess.js";
import { layerGit } from "../identity/git.js";
import { layerPidFile } from "../lock/pid-file.js";
import { type ListStorage, layerProposals, listInMemory } from "../proposer/proposals.js";
import { layerCues } from "../proposer/proposer.js";
import { layerKeywords } from "../recall/ranker.js";
import { layerPreferences } from "../settings/preferences.js";
import { layerJsonFile, makeJsonStore } from "../store/json-file.js";
import { makeSharedFile } from "../team/shared-file.js";
import { makeTeamStore } from "../team/team-store.js";
import { buildReadServices } from "./reading.js";

const serviceOf = <Id, Service, R>(
  tag: Context.Tag<Id, Service>,
  layer: Layer.Layer<Id, never, R>,
): Effect.Effect<Service, never, R | Scope> => Effect.map(Layer.build(layer), Context.get(tag));

/** What every host has: the reading services, with stores and settings that can write, and the host's replacements. */
export const core = (
  platform: Layer.Layer<Platform>,
  notifier: Layer.Layer<Notifier>,
  own: Services = {},
): Layer.Layer<Reading | Platform> => {
  const readServices = buildReadServices<FileSystem | FileLock | Scope>({
    identity: serviceOf(RepoIdentity, own.identity ?? layerGit),
    settings: serviceOf(Settings, own.settings ?? layerPreferences),
    store: serviceOf(MemoryStore, own.store ?? layerJsonFile),
    openStore: makeJsonStore,
    teamStore: makeTeamStore,
    recall: serviceOf(Recall, own.recall ?? layerKeywords),
  });
  return Layer.effect(SharedFile, makeSharedFile).pipe(
    Layer.provideMerge(Layer.scopedContext(readServices)),
    Layer.provideMerge(own.lock ?? layerPidFile),
    Layer.provideMerge(Layer.merge(platform, notifier)),
    // Effect would otherwise share one project's services with another's host.
    Layer.fresh,
  );
};

export const writable: Layer.Layer<WriteAccess> = Layer.succeed(WriteAccess, { check: Effect.void });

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
      messages: Effect.tryPromise({
        try: async () => itemsOf(typeof conversation === "function" ? await conversation() : conversation),
        catch: (cause) => new HostUnsupported({ host: "embedding", needs: "proposals", reason: String(cause) }),
      }),
    }),
  ).pipe(Layer.provideMerge(core(platform, notifier, own)), Layer.fresh);

/** Stand-ins for the services that a host may lack, so that a caller without types gets `HostUnsupported`. */
export const refusals = (host: string): Layer.Layer<Exclude<Proposing, Reading>> => {
  const noProposals = Effect.fail(new HostUnsupported({ host, needs: "proposals" }));
  return Layer.mergeAll(
    Layer.succeed(WriteAccess, { check: new HostUnsupported({ host, needs: "writes" }) }),

    Layer.succeed(Conversation, { messages: noProposals }),
    Layer.succeed(Proposer, { fromConversation: () => noProposals, fromNotes: () => noProposals }),
    Layer.succeed(Proposals, {
      list: noProposals,
      suggestions: noProposals,
      suggest: () => noProposals,
      modify: () => noProposals,
    }),
  );
};
