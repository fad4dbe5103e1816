import type { SettingsReport } from "./settings.js";

export interface Project {
  /** What the pool is named after, without any credential. */
  readonly scope: string;
  readonly kind: "origin" | "repository" | "directory";
  /** The root of this worktree, or the working directory outside git. */
  readonly root: string;
  /** The store's path. Our other files add a suffix to it. */
  readonly file: string;
}

export type PoolReason =
  | "origin-changed"
  | "origin-added"
  | "url-added"
  | "same-remote"
  | "same-history"
  | "moved"
  | "folder"
  | "subfolder"
  | "submodule"
  | "superproject";

/** Another pool that may hold this project's memories. */
export interface PoolLead {
  readonly file: string;
  readonly reason?: PoolReason;
  /** The other folder, where the reason has one. */
  readonly path?: string;
}

export interface EarlierPool extends PoolLead {
  /** How many of its memories the current pool has never held. */
  readonly count: number;
}

export interface Status extends Project {
  readonly count: number;
  readonly cap: number;
  readonly pinned: number;
  readonly settings: SettingsReport;
  readonly earlierPools: ReadonlyArray<EarlierPool>;
  readonly warnings: ReadonlyArray<string>;
}
