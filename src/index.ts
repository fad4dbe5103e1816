// The public API. Everything here is documented in docs/library.md and kept stable.

export * as PlainHost from "./layers/hosts/plain.js";
export { clearMemories, type DeleteOptions, deleteMemory } from "./programs/delete.js";
export { type ListOptions, listMemories } from "./programs/list.js";
export { appendProjectContext, recall, type SystemPrompt } from "./programs/recall.js";
export { type RememberOptions, remember } from "./programs/remember.js";
export { cycleSetting, readSettings, setSetting, toggleMemory } from "./programs/settings.js";
export { status } from "./programs/status.js";
export type {
  BadUsage,
  FileUnreadable,
  GitUnavailable,
  HostUnsupported,
  LockTimeout,
  MemoryDisabled,
  MemoryError,
  SecretRefused,
  StoreUnreadable,
  TooLarge,
  TooManyPins,
  UnknownCategory,
  WriteFailed,
} from "./schema/errors.js";
export { type Category, categories, type Memory } from "./schema/memory.js";
export type * from "./schema/outcomes.js";
export type { Status } from "./schema/project.js";
export type { Recalled, RecallOptions } from "./schema/recall.js";
export { type Clamped, type InRange, presets, type SettingName, type SettingsReport } from "./schema/settings.js";
export type { Reading, Writing } from "./services/capabilities.js";
export { FileLock } from "./services/FileLock.js";
export { MemoryStore } from "./services/MemoryStore.js";
export { Notifier } from "./services/Notifier.js";
export { Recall } from "./services/Recall.js";
export { RepoIdentity } from "./services/RepoIdentity.js";
export { Settings } from "./services/Settings.js";
