import type { TypeOf } from "../codec.js";
import type * as stored from "../stored.js";

export interface SyncState extends TypeOf<typeof stored.syncState> {
  /** True if the state file was damaged and the state starts afresh. Never stored. */
  readonly wasLost?: boolean;
}

export const neverSynced: SyncState = { revisions: {}, deleted: [] };

export const sharedFileName = ".nanocoder-memory.jsonl";

/** The team's file, which is read on every event. */
export const teamLimits = { memories: 2000, bytes: 16 * 1024 * 1024 } as const;

export const commitReminder: string = `${sharedFileName} has changed. Commit it for the team to get this.`;
