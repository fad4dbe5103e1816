import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { Platform, Reading, Services } from "../../services/capabilities.js";
import type { Inbox } from "../../services/Inbox.js";
import type { Notifier } from "../../services/Notifier.js";
import type { Proposer } from "../../services/Proposer.js";
import { WriteAccess } from "../../services/WriteAccess.js";
import { layerGitCitations } from "../identity/citations.js";
import { layerGit } from "../identity/git.js";
import { layerPidFile } from "../lock/pid-file.js";
import { layerInboxFile } from "../proposer/inbox.js";
import { layerNotesFiles } from "../proposer/notes-files.js";
import { layerCues } from "../proposer/proposer.js";
import { layerKeywords } from "../recall/keywords.js";
import { layerLogFile } from "../recall/use-log.js";
import { layerPreferences } from "../settings/preferences.js";
import { layerGlobalFile } from "../store/global-pool.js";
import { layerJsonFile } from "../store/json-file.js";
import { layerSyncStateFile } from "../store/sync-state.js";

/** What every host has. Fresh, because Effect would otherwise share one project's services with another's host. */
export const core = (
  platform: Layer.Layer<Platform>,
  notifier: Layer.Layer<Notifier>,
  own: Services = {},
): Layer.Layer<Reading | Platform> =>
  (own.recall ?? layerKeywords).pipe(
    Layer.provideMerge(Layer.mergeAll(own.store ?? layerJsonFile, layerGlobalFile, layerSyncStateFile)),
    Layer.provideMerge(
      Layer.mergeAll(own.settings ?? layerPreferences, layerGitCitations, layerLogFile, layerNotesFiles),
    ),
    Layer.provideMerge(Layer.merge(own.identity ?? layerGit, own.lock ?? layerPidFile)),
    Layer.provideMerge(Layer.merge(platform, notifier)),
    Layer.fresh,
  );

export const writable: Layer.Layer<WriteAccess> = Layer.succeed(WriteAccess, { check: Effect.void });

/** What a host that proposes adds to the core, besides its conversation and its list. */
export const proposing = (own: Services = {}): Layer.Layer<Proposer | Inbox | WriteAccess, never, Reading | Platform> =>
  Layer.provideMerge(own.proposer ?? layerCues, Layer.merge(layerInboxFile, writable));
