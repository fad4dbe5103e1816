import type { TypeOf } from "./codec.js";
import type * as stored from "./stored.js";

export interface SyncState extends TypeOf<typeof stored.syncState> {
  /** Its file was damaged, so it starts afresh. This is never stored. */
  readonly wasLost?: boolean;
}
export type WrittenLine = TypeOf<typeof stored.sharedLine>;

export const neverSynced: SyncState = { revisions: {}, deleted: [] };

export const sharedFileName = ".nanocoder-memory.jsonl";
