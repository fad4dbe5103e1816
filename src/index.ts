// The public API. Everything here is documented in docs/reference/library.md and kept stable.

export * as AcpHost from "./layers/hosts/acp.js";
export * as DaemonHost from "./layers/hosts/daemon.js";
export * as PlainHost from "./layers/hosts/plain.js";
export * as SubagentHost from "./layers/hosts/subagent.js";
export * as TuiHost from "./layers/hosts/tui.js";
export { layerGit } from "./layers/identity/git.js";
export { layerPidFile } from "./layers/lock/pid-file.js";
export { layerCues } from "./layers/proposer/proposer.js";
export { layerKeywords } from "./layers/recall/ranker.js";
export { layerPreferences } from "./layers/settings/preferences.js";
export { layerJsonFile } from "./layers/store/json-file.js";
export {
  type ConversationHandle,
  type MemoryHandle,
  type OpenedMemory,
  type OpenOptions,
  openMemory,
  type ProjectMemory,
} from "./open-memory.js";
export { nanocoderCommands, runSlashCommand } from "./programs/chat/slash.js";
export { confirmMemory } from "./programs/memories/confirm.js";
export { clearMemories, type DeleteOptions, deleteMemory } from "./programs/memories/delete.js";
export { type EditOptions, editMemory } from "./programs/memories/edit.js";
export { exportMemories } from "./programs/memories/export.js";
export { type ImportOptions, importMemories } from "./programs/memories/import.js";
export { type ListOptions, listMemories } from "./programs/memories/list.js";
export { type RememberOptions, remember } from "./programs/memories/remember.js";
export { restoreMemory } from "./programs/memories/restore.js";
export { status } from "./programs/memories/status.js";
export { accept } from "./programs/proposals/accept.js";
export { conversationCleared, discardProposals, propose, proposeFromNotes } from "./programs/proposals/propose.js";
export {
  appendProjectContext,
  buildProjectContextSection,
  explainRecall,
  recall,
  type SystemPrompt,
} from "./programs/recall/recall.js";
export { type ActionOptions, recallForAction } from "./programs/recall/recall-action.js";
export { cycleSetting, readSettings, setSetting, toggleMemory } from "./programs/recall/settings.js";
export { type MemoryConversation, startConversation } from "./programs/recall/start-conversation.js";
export { followTeam } from "./programs/team/follow.js";
export { shareMemories } from "./programs/team/share.js";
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
export type { AcpNotice, AcpOptions, BackgroundOptions, PlainOptions, TuiOptions } from "./schema/host-options.js";
export { applyChange } from "./schema/memory/changes.js";
export { type Category, categories, type ListedMemory, type Memory } from "./schema/memory/memory.js";
export type {
  Accepted,
  AcceptOutcome,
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
  Outcome,
  Restored,
  Saved,
} from "./schema/outcomes.js";
export type { Status } from "./schema/project.js";
export type { Proposal, Proposed } from "./schema/proposals/proposals.js";
export type { Action, Candidate, Explanation, Recalled, RecallOptions } from "./schema/recall/recall.js";
export { type Clamped, type InRange, presets, type SettingName, type SettingsReport } from "./schema/settings.js";
export type { NanocoderCommand, SlashResult } from "./schema/slash.js";
export type { Proposing, Reading, Services, Writing } from "./services/capabilities.js";
export { FileLock } from "./services/FileLock.js";
export { MemoryStore } from "./services/MemoryStore.js";
export { Notifier } from "./services/Notifier.js";
export { type Pool, Pools } from "./services/Pools.js";
export { Proposer } from "./services/Proposer.js";
export { Recall } from "./services/Recall.js";
export { RepoIdentity } from "./services/RepoIdentity.js";
export { Settings } from "./services/Settings.js";
