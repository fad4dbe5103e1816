import { statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import { hashOf } from "../../schema/text/hash.js";
import { readTextOrEmpty } from "../platform/files.js";

export interface Checkout {
  readonly root: string;
  /** The main worktree's root, which is the same for every worktree of the repository. */
  readonly mainRoot: string;
  /** The one that all worktrees share. */
  readonly gitDirectory: string;
  /** This worktree's list of tracked files. */
  readonly index: string;
}

/** Finds the checkout by reading the disk, because git may be missing or may refuse the repository. */
export const findCheckout = Effect.fnUntraced(function* (
  fs: FileSystem,
  root: string,
): Effect.fn.Return<Checkout | undefined> {
  const dotGit = join(root, ".git");
  const isDirectory = yield* Effect.isSuccess(fs.stat(join(dotGit, "HEAD")));
  if (isDirectory) return { root, mainRoot: root, gitDirectory: dotGit, index: join(dotGit, "index") };
  const link = /^gitdir: (.+)/.exec(yield* readTextOrEmpty(fs, dotGit))?.[1];
  if (link === undefined) return dirname(root) === root ? undefined : yield* findCheckout(fs, dirname(root));
  const shared = (yield* readTextOrEmpty(fs, resolve(root, link, "commondir"))).trim();
  const common = resolve(root, link, shared);
  const mainRoot = shared === "" ? root : basename(common) === ".git" ? dirname(common) : common;
  return { root, mainRoot, gitDirectory: common, index: resolve(root, link, "index") };
});

export const submodulesOf = (fs: FileSystem, root: string): Effect.Effect<ReadonlyArray<string>> =>
  Effect.map(readTextOrEmpty(fs, join(root, ".gitmodules")), (text) =>
    Array.from(text.matchAll(/^[ \t]*path ?= ?"?([^"\r\n]+)/gm), ([, path = ""]) => join(root, path)),
  );

/** Every commit that has been checked out lately, oldest first. */
export const reflogOf = (fs: FileSystem, { gitDirectory }: Pick<Checkout, "gitDirectory">): Effect.Effect<string> =>
  readTextOrEmpty(fs, join(gitDirectory, "logs", "HEAD"));

/** Values that identify a folder after its path changes. One that is unavailable is "". */
export interface FolderHashes {
  /** The inode and creation time. They survive a rename, and differ in a copy. */
  readonly folder: string;
  /** A hash of the first reflog line. It survives a move to another disk, but a copy has it too. */
  readonly history: string;
}

// Uses node:fs because `FileSystem` rounds inodes and times. Inodes are soon reused, so the creation time is needed too.
export const folderId = (path: string): Effect.Effect<string> =>
  Effect.try(() => statSync(path, { bigint: true })).pipe(
    Effect.map(({ ino, birthtimeNs }) => (birthtimeNs > 0n ? `${ino}:${birthtimeNs}` : "")),
    Effect.orElseSucceed(() => ""),
  );

export const folderHashesOf = Effect.fnUntraced(function* (
  fs: FileSystem,
  checkout: Omit<Checkout, "index">,
): Effect.fn.Return<FolderHashes> {
  const [first = ""] = (yield* reflogOf(fs, checkout)).split("\n", 1);
  return { folder: yield* folderId(checkout.mainRoot), history: first && hashOf(first) };
});

// The URL of an origin, which names a pool.

/** An origin URL without its user, password or query, where tokens are put. */
export const withoutCredentials = (origin: string): string =>
  origin
    .replace(/^([a-z][\w+.-]*:\/\/)(?!git@[^@]*$).*@/is, "$1")
    .replace(/^[^/@:]+:[^/@]+@/, "")
    .replace(/\?.*$/s, "");

/** Captures the host, port and path of a URL or an scp-style address. */
const address = /^(?:[\w+]+:\/\/)?(?:[^@/]+@)?([^:/]+)(?:(:\d+)\/|[:/])\/?(.+?)(?:\.git)?\/?$/;

/** A relative origin has the same text in many repositories, but points somewhere different from each. */
export const isRelativePath = (origin: string): boolean => !/^(?:[\\/~]|[^/]*:)/.test(origin);

const partsOf = (origin: string): ReadonlyArray<string | undefined> =>
  isRelativePath(origin) ? [] : (address.exec(withoutCredentials(origin))?.slice(1) ?? []);

/** Equal for two URLs that differ only in protocol, user, port, case or ending. "" for a local path. */
export const remoteOf = (origin: string): string => {
  const [host, , path] = partsOf(origin);
  return host === undefined ? "" : `${host}/${path}`.toLowerCase();
};

/** The usual SSH and HTTPS spellings of one remote. */
export const urlVariants = (origin: string): ReadonlyArray<string> => {
  const [host, port = "", path] = partsOf(origin);
  if (host === undefined) return [];
  const urls = ["ssh://git@", "https://", "http://"].flatMap((start) => [
    `${start}${host}/${path}`,
    `${start}${host}${port}/${path}`,
  ]);
  return [`git@${host}:${path}`, ...urls].flatMap((form) => [form, `${form}.git`, `${form}/`]);
};

/** The URLs of a checkout's origin, read without starting git. */
export const originsOf = (fs: FileSystem, { gitDirectory }: Checkout): Effect.Effect<ReadonlyArray<string>> =>
  Effect.map(readTextOrEmpty(fs, join(gitDirectory, "config")), (config) => {
    // The [remote "origin"] section, up to the next section or the end of the file.
    const section = /^\[remote "origin"\]([\s\S]*?)(?=^\[|$(?![\s\S]))/m.exec(config)?.[1] ?? "";
    return Array.from(section.matchAll(/^[ \t]*url = (.+)/gm), ([, url = ""]) => url);
  });

/** The file of the pool that a scope names. */
export const poolFileIn = (memoryDirectory: string, scope: string): string =>
  join(memoryDirectory, `${hashOf(scope, 32)}.json`);
