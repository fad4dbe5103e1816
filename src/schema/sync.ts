import type { TypeOf } from "./codec.js";
import type * as stored from "./stored.js";

export interface SyncState extends TypeOf<typeof stored.syncState> {
  /** True if the state file was damaged and the state starts afresh. Never stored. */
  readonly wasLost?: boolean;
}
export type WrittenLine = TypeOf<typeof stored.sharedLine>;

export const neverSynced: SyncState = { revisions: {}, deleted: [] };

export const sharedFileName = ".nanocoder-memory.jsonl";
