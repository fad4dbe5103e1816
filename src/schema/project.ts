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

/** A pool that this checkout used under another origin, or under none. */
export interface EarlierPool {
  readonly file: string;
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
