// The public API. Everything here is documented in docs/reference/library.md and kept stable.

export { AcpHost, DaemonHost, PlainHost, SubagentHost, TuiHost } from "./layers/hosts/library.js";
export { layerGit } from "./layers/identity/git.js";
export { layerPidFile } from "./layers/lock/pid-file.js";
export { layerCues } from "./layers/proposer/proposer.js";
export { layerKeywords } from "./layers/recall/ranker.js";
export { layerPreferences } from "./layers/settings/preferences.js";
export { layerJsonFile } from "./layers/store/json-file.js";
export { openMemory, type ProjectMemory } from "./open-memory.js";
export { nanocoderCommands, runSlashCommand } from "./programs/commands/slash.js";
export { clearMemories, deleteMemory } from "./programs/memories/delete.js";
export { confirmMemory, editMemory } from "./programs/memories/edit.js";
export { exportMemories } from "./programs/memories/export.js";
export { importMemories } from "./programs/memories/import.js";
export { listMemories } from "./programs/memories/list.js";
export { remember } from "./programs/memories/remember.js";
export { restoreMemory } from "./programs/memories/restore.js";
export { cycleSetting, readSettings, setSetting, toggleMemory } from "./programs/memories/settings.js";
export { status } from "./programs/memories/status.js";
export { accept } from "./programs/proposals/accept.js";
export { conversationCleared, discardProposals, propose, proposeFromNotes } from "./programs/proposals/propose.js";
export { appendProjectContext, buildProjectContextSection, explainRecall, recall } from "./programs/recall/recall.js";
export { recallForAction } from "./programs/recall/recall-action.js";
export { startConversation } from "./programs/recall/start-conversation.js";
export { shareMemories } from "./programs/team/share.js";
export { followTeam } from "./programs/team/status.js";
export {
  BadUsage,
  FileUnreadable,
  GitUnavailable,
  HostUnsupported,
  LockTimeout,
  MemoryDisabled,
  type MemoryError,
  SecretRefused,
  StoreUnreadable,
  TooLarge,
  TooManyPins,
  UnknownCategory,
  WriteFailed,
} from "./schema/errors.js";
export type { AcpOptions } from "./schema/host-options.js";
export { applyChange } from "./schema/memory/changes.js";
export { categories, type Memory } from "./schema/memory.js";
export type {
  Accepted,
  AlreadyAccepted,
  AlreadySaved,
  Ambiguous,
  Cleared,
  Confirmed,
  Deleted,
  Duplicate,
  Edited,
  Imported,
  NoSuchProposal,
  NotFound,
  NothingToRestore,
  Restored,
  Saved,
} from "./schema/outcomes.js";
export type { Recalled } from "./schema/recall/recall.js";
export { type Clamped, type InRange, presets } from "./schema/settings.js";
export type { Proposing, Reading, Writing } from "./services/capabilities.js";
export { FileLock } from "./services/FileLock.js";
export { MemoryStore } from "./services/MemoryStore.js";
export { type Pool, Pools } from "./services/Pools.js";
export { Proposer } from "./services/Proposer.js";
export { Recall } from "./services/Recall.js";
export { RepoIdentity } from "./services/RepoIdentity.js";
export { Settings } from "./services/Settings.js";
