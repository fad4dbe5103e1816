import type { Citations } from "./Citations.js";
import type { Conversation } from "./Conversation.js";
import type { FileLock } from "./FileLock.js";
import type { Inbox } from "./Inbox.js";
import type { MemoryStore } from "./MemoryStore.js";
import type { Notifier } from "./Notifier.js";
import type { ProposalList } from "./ProposalList.js";
import type { Proposer } from "./Proposer.js";
import type { Recall } from "./Recall.js";
import type { RepoIdentity } from "./RepoIdentity.js";
import type { Settings } from "./Settings.js";
import type { WriteAccess } from "./WriteAccess.js";

/** What every host supplies: enough to recall, list and read settings. */
export type Reading = MemoryStore | Recall | RepoIdentity | Citations | Settings | Notifier | FileLock;

/** What a host that may save, delete and change settings supplies. */
export type Writing = Reading | WriteAccess;

/** What a host with a conversation supplies. */
export type Proposing = Writing | Proposer | Conversation | ProposalList | Inbox;
