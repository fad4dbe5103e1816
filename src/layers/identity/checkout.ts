import { statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import type { Files } from "../../services/Platform.js";
import { readTextOrEmpty } from "../platform/files.js";
import { nodeHashOf } from "../platform/hash.js";

export interface Checkout {
  readonly root: string;
  /** The main worktree's root, which is the same for every worktree of the repository. */
  readonly mainRoot: string;
  readonly gitDirectory: string;
}

/** Finds the checkout by reading the disk, because git may be missing or may refuse the repository. */
export const findCheckout = (fs: Files["Type"], root: string): Effect.Effect<Checkout | undefined> =>
  Effect.gen(function* () {
    const dotGit = join(root, ".git");
    const isDirectory = yield* Effect.isSuccess(fs.stat(join(dotGit, "HEAD")));
    if (isDirectory) return { root, mainRoot: root, gitDirectory: dotGit };
    const link = /^gitdir: (.+)/.exec(yield* readTextOrEmpty(fs, dotGit))?.[1];
    if (link === undefined) return dirname(root) === root ? undefined : yield* findCheckout(fs, dirname(root));
    const shared = (yield* readTextOrEmpty(fs, resolve(root, link, "commondir"))).trim();
    const common = resolve(root, link, shared);
    const mainRoot = shared === "" ? root : basename(common) === ".git" ? dirname(common) : common;
    return { root, mainRoot, gitDirectory: common };
  });

export const submodulesOf = (fs: Files["Type"], root: string): Effect.Effect<ReadonlyArray<string>> =>
  Effect.map(readTextOrEmpty(fs, join(root, ".gitmodules")), (text) =>
    Array.from(text.matchAll(/^[ \t]*path ?= ?"?([^"\r\n]+)/gm), ([, path = ""]) => join(root, path)),
  );

/** Every commit that has been checked out lately, oldest first. */
export const reflogOf = (fs: Files["Type"], { gitDirectory }: Checkout): Effect.Effect<string> =>
  readTextOrEmpty(fs, join(gitDirectory, "logs", "HEAD"));

/** Values that identify a folder after its path changes. One that is unavailable is "". */
export interface FolderHashes {
  /** The inode and creation time. They survive a rename, and differ in a copy. */
  readonly folder: string;
  /** A hash of the first reflog line. It survives a move to another disk, but a copy has it too. */
  readonly history: string;
}

// Uses node:fs because `Files` has no inode. Inodes are soon reused, so the creation time is needed too.
export const folderId = (path: string): Effect.Effect<string> =>
  Effect.try(() => statSync(path, { bigint: true })).pipe(
    Effect.map(({ ino, birthtimeNs }) => (birthtimeNs > 0n ? `${ino}:${birthtimeNs}` : "")),
    Effect.orElseSucceed(() => ""),
  );

export const folderHashesOf = (fs: Files["Type"], checkout: Checkout): Effect.Effect<FolderHashes> =>
  Effect.gen(function* () {
    const [first = ""] = (yield* reflogOf(fs, checkout)).split("\n", 1);
    const history = first && nodeHashOf(first);
    return { folder: yield* folderId(checkout.mainRoot), history };
  });
