import type { TypeOf } from "./codec.js";
import type * as stored from "./stored.js";

export type Synced = TypeOf<typeof stored.syncState>;
export type WrittenLine = TypeOf<typeof stored.sharedLine>;

export const neverSynced: Synced = { revisions: {}, deleted: [] };

export const sharedFileName = ".nanocoder-memory.jsonl";
