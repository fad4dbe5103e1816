import type { SettingsReport } from "./settings.js";
import { counted, oneLine, shellWord } from "./text/text.js";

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
  | "relative-origin"
  | "same-remote"
  | "same-history"
  | "moved"
  | "folder"
  | "subfolder"
  | "submodule"
  | "superproject";

/** Another pool that may hold this project's memories. */
export interface OtherPool {
  readonly file: string;
  readonly reason?: PoolReason;
  /** The other folder, where the reason has one. */
  readonly path?: string;
}

export interface EarlierPool extends OtherPool {
  /** How many of its memories the current pool has never had. */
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

const explanations: Readonly<Record<PoolReason, (memories: string, path: string) => string>> = {
  "origin-changed": (memories) => `This checkout has ${memories} in the pool it used before its origin changed.`,
  "origin-added": (memories) => `This checkout has ${memories} in the pool it used before it had an origin.`,
  "url-added": (memories) =>
    `The origin has several URLs, and the last names the pool. An earlier one has ${memories}.`,
  "relative-origin": (memories) =>
    `Every repository with this relative origin once shared a pool. It has ${memories}, which may not all be this one's.`,
  "same-remote": (memories) => `The same remote has ${memories} under another spelling of its URL.`,
  "same-history": (memories) =>
    `A pool with ${memories} cites this repository's commits, so it was probably moved or renamed, or had an origin.`,
  moved: (memories, path) => `This folder was moved or renamed. It has ${memories} under its old path, ${path}.`,
  folder: (memories, path) => `This checkout has ${memories} in a pool named after its folder ${path}.`,
  subfolder: (memories, path) => `Outside git each folder has its own pool. The parent folder ${path} has ${memories}.`,
  submodule: (memories, path) => `This is a submodule, with its own pool. Its superproject ${path} has ${memories}.`,
  superproject: (memories, path) => `The submodule ${path} has its own pool, with ${memories}.`,
};

/** A parent folder or submodule rightly has its own pool, so it is mentioned only while this pool is empty. */
export const isNeighbour = ({ reason }: OtherPool): boolean =>
  reason === "subfolder" || reason === "submodule" || reason === "superproject";

export const earlierPoolWarning = ({ file, count, reason = "origin-changed", path = "" }: EarlierPool): string =>
  `${explanations[reason](counted(count), oneLine(path))} Bring them over with:\nnanocoder-memory import ${shellWord(file)}`;
