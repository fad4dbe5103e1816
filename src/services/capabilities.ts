import type * as Layer from "effect/Layer";
import type { Citations } from "./Citations.js";
import type { Conversation } from "./Conversation.js";
import type { FileLock } from "./FileLock.js";
import type { Markdown } from "./Markdown.js";
import type { MemoryStore } from "./MemoryStore.js";
import type { Notifier } from "./Notifier.js";
import type { Platform } from "./Platform.js";
import type { Pools } from "./Pools.js";
import type { Proposals } from "./Proposals.js";
import type { Proposer } from "./Proposer.js";
import type { Recall } from "./Recall.js";
import type { RepoIdentity } from "./RepoIdentity.js";
import type { Settings } from "./Settings.js";
import type { WriteAccess } from "./WriteAccess.js";

/** What every host supplies: enough to recall, list and read settings. */
export type Reading =
  MemoryStore | Recall | RepoIdentity | Citations | Settings | Notifier | FileLock | Markdown | Pools;

/** What a host that may save, delete and change settings supplies. */
export type Writing = Reading | WriteAccess;

/** What a host with a conversation supplies. */
export type Proposing = Writing | Proposer | Conversation | Proposals;

type BaseServices = Platform | Notifier;
type IdentityServices = BaseServices | RepoIdentity | FileLock;

/** Replacements for a host's services. Every other service uses the replacement, and it may use those below it here. */
export interface Services {
  readonly proposer?: Layer.Layer<Proposer, never, IdentityServices | Reading | Proposals>;
  readonly recall?: Layer.Layer<
    Recall,
    never,
    IdentityServices | Settings | Citations | Markdown | MemoryStore | Pools
  >;
  readonly store?: Layer.Layer<MemoryStore, never, IdentityServices | Settings | Citations>;
  readonly settings?: Layer.Layer<Settings, never, IdentityServices>;
  readonly identity?: Layer.Layer<RepoIdentity, never, BaseServices>;
  readonly lock?: Layer.Layer<FileLock, never, BaseServices>;
}

export interface WithServices {
  readonly services?: Services | undefined;
}
