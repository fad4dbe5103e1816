import { dirname, join, sep } from "node:path";
import type { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import { codecs } from "../../schema/codec.js";
import type { OtherPool, PoolReason, Project } from "../../schema/project.js";
import { listOrEmpty, readText, readTextOrEmpty } from "../platform/files.js";
import {
  type Checkout,
  type FolderHashes,
  findCheckout,
  folderHashesOf,
  folderId,
  isRelativePath,
  originsOf,
  reflogOf,
  remoteOf,
  submodulesOf,
  urlVariants,
} from "./checkout.js";

/** A checkout that has written to a pool. */
export interface Use extends FolderHashes {
  readonly path: string;
}

/** Who has written to a pool. Version 1 has only the paths. */
interface PoolUsers {
  /** The origin's host and path, or "". */
  readonly remote: string;
  readonly uses: ReadonlyArray<Use>;
}

const suffix = ".checkouts";
const maxUses = 50;

const decode = (text: string): Effect.Effect<PoolUsers> =>
  Effect.map(codecs, ({ poolUsers }) => {
    const { remote = "", checkouts = [], marks = {} } = poolUsers.decode(text) ?? {};
    return { remote, uses: checkouts.map((path) => ({ path, folder: "", history: "", ...marks[path] })) };
  });

/** Records that a checkout wrote to a pool. It is only a hint, so failures are ignored and odd files left alone. */
export const addUse = Effect.fnUntraced(function* (fs: FileSystem, pool: string, remote: string, use: Use) {
  const path = pool + suffix;
  if (yield* Effect.isSuccess(fs.readLink(path))) return;
  // Reading first fails on a FIFO, where the write would block for ever.
  const before = yield* readText(fs, path);
  const others = (yield* decode(before)).uses.filter((other) => other.path !== use.path);
  const uses = [...others, use].slice(-maxUses);
  const marks = Object.fromEntries(uses.map(({ path, ...hashes }) => [path, hashes]));
  const after = (yield* codecs).poolUsers.encode({ remote, checkouts: uses.map(({ path }) => path), marks });
  if (after !== before) yield* fs.writeFileString(path, after, { mode: 0o600 });
}, Effect.ignore);

export interface CurrentCheckout extends Omit<Checkout, "index"> {
  readonly project: Project;
  readonly cwd: string;
  /** Every URL of `origin`. The last names the pool. */
  readonly urls: ReadonlyArray<string>;
}

interface Search {
  readonly fs: FileSystem;
  readonly home: string;
  /** The working directory as it was spelled. */
  readonly startedIn: string;
  readonly here: CurrentCheckout;
  readonly fileOf: (scope: string) => string;
  /** Every other pool. */
  readonly pools: ReadonlyArray<PoolUsers & { readonly file: string }>;
}

type FoundPools = Effect.fn.Return<ReadonlyArray<OtherPool>>;

const sameHash = (a: string, b: string): boolean => a !== "" && a === b;

/** False if another project now lives at the recorded path. */
const mayBeSame = (use: Use, hashes: FolderHashes): boolean =>
  use.folder === "" || sameHash(use.folder, hashes.folder) || sameHash(use.history, hashes.history);

/** The pools of the origins that a checkout's config names, read without starting git. */
const originPools = Effect.fnUntraced(function* ({ fs, fileOf }: Search, root: string) {
  const checkout = yield* findCheckout(fs, root);
  const urls = checkout?.root === root ? yield* originsOf(fs, checkout) : [];
  return urls.map((url) => ({ file: fileOf(url), url }));
});

/** Pools that this folder has written to, under any path or origin. */
const ownPools = Effect.fnUntraced(function* ({ fs, here, startedIn, fileOf, pools }: Search): FoundPools {
  const hashes = yield* folderHashesOf(fs, here);
  const found = here.urls.map(
    (url): OtherPool => ({ file: fileOf(url), reason: isRelativePath(url) ? "relative-origin" : "url-added" }),
  );
  for (const { file, uses } of pools) {
    const isByPath = file === fileOf(here.mainRoot);
    if (isByPath && uses.length === 0) found.push({ file, reason: "origin-added" });
    for (const use of uses) {
      if (use.path === here.mainRoot) {
        if (mayBeSame(use, hashes)) found.push({ file, reason: isByPath ? "origin-added" : "origin-changed" });
      } else if (
        sameHash(use.folder, hashes.folder) ||
        (sameHash(use.history, hashes.history) && (yield* Effect.isFailure(fs.stat(use.path))))
      ) {
        found.push({ file, reason: file === fileOf(use.path) ? "moved" : "origin-changed", path: use.path });
      }
    }
  }
  // Nanocoder names the pool of a project with no origin after the folder that it was started in.
  // Releases up to 0.2.0 kept the case in which a path was typed, such as VS Code's `c:\`.
  const asTyped = (path: string): string =>
    startedIn.toLowerCase().startsWith(path.toLowerCase()) ? startedIn.slice(0, path.length) : path;
  const folders = [here.mainRoot, here.root, here.cwd]
    .flatMap((path) => [path, asTyped(path), path.replace(/^[A-Z]:/, (drive) => drive.toLowerCase())])
    .filter((path) => path !== here.mainRoot);
  return [...found, ...folders.map((path): OtherPool => ({ file: fileOf(path), reason: "folder", path }))];
});

/** Pools of the same remote, under another spelling of its URL. */
const sameRemote = Effect.fnUntraced(function* (search: Search): FoundPools {
  const origin = search.here.urls.at(-1) ?? "";
  const wanted = remoteOf(origin);
  if (wanted === "") return [];
  const files = urlVariants(origin).map(search.fileOf);
  for (const { file, remote, uses } of search.pools) {
    if (remote === wanted) files.push(file);
    // A version 1 `.checkouts` file has no remote, so read it from each checkout's config.
    for (const { path } of remote === "" ? uses : []) {
      const origins = yield* originPools(search, path);
      if (origins.some((one) => one.file === file && remoteOf(one.url) === wanted)) files.push(file);
    }
  }
  return files.map((file) => ({ file, reason: "same-remote" }));
});

/** Matches pools that have no `.checkouts` file by the commits that their memories cite. */
const sameHistory = Effect.fnUntraced(function* ({ fs, here, pools }: Search): FoundPools {
  const unrecorded = pools.filter(({ uses }) => uses.length === 0);
  if (here.project.kind !== "repository" || unrecorded.length === 0) return [];
  const commits = new Set((yield* reflogOf(fs, here)).split("\n").map((line) => line.split(" ")[1]));
  const found = yield* Effect.filter(unrecorded, ({ file }) =>
    Effect.map(readTextOrEmpty(fs, file), (text) =>
      [...text.matchAll(/"commit": ?"([\da-f]+)"/g)].some(([, commit]) => commits.has(commit)),
    ),
  );
  return found.map(({ file }) => ({ file, reason: "same-history" }));
});

/** The nearest parent folder with a pool. The search stops at the home folder, which contains every project. */
const folderAbove = Effect.fnUntraced(function* (search: Search, below: string): FoundPools {
  const path = dirname(below);
  if (dirname(path) === path || (search.home + sep).startsWith(path + sep)) return [];
  const id = yield* folderId(path);
  const found = search.pools.filter(
    ({ file, uses }) => file === search.fileOf(path) || uses.some(({ folder }) => sameHash(folder, id)),
  );
  if (found.length === 0) return yield* folderAbove(search, path);
  return found.map(({ file }) => ({ file, reason: "subfolder", path }));
});

/** The pools of this checkout's submodules, and of the checkout that has it as one. */
const acrossSubmodules = Effect.fnUntraced(function* (search: Search): FoundPools {
  const { fs, here, fileOf } = search;
  const related = (yield* submodulesOf(fs, here.root))
    .filter((path) => path.startsWith(here.root + sep))
    .map((path): readonly [string, PoolReason] => [path, "superproject"]);
  const outer = yield* findCheckout(fs, dirname(here.root));
  if (outer && (yield* submodulesOf(fs, outer.root)).includes(here.root)) related.push([outer.mainRoot, "submodule"]);
  const found: Array<OtherPool> = [];
  for (const [path, reason] of related) {
    found.push({ file: (yield* originPools(search, path)).at(-1)?.file ?? fileOf(path), reason, path });
  }
  return found;
});

/** The other pools that may hold this project's memories, each with its surest reason. Starts no process. */
export const findOtherPools = Effect.fnUntraced(function* (place: Omit<Search, "pools">): FoundPools {
  const { fs, here } = place;
  const directory = dirname(here.project.file);
  const files = (yield* listOrEmpty(fs, directory))
    .filter((name) => name.endsWith(".json"))
    .map((name) => join(directory, name))
    .filter((file) => file !== here.project.file);
  if (files.length === 0) return [];
  const pools = yield* Effect.forEach(files, (file) =>
    Effect.map(Effect.flatMap(readTextOrEmpty(fs, file + suffix), decode), (users) => ({ ...users, file })),
  );
  const search = { ...place, pools };
  const found = yield* Effect.all([
    ownPools(search),
    sameRemote(search),
    here.project.kind === "directory" ? folderAbove(search, here.cwd) : acrossSubmodules(search),
    sameHistory(search),
  ]);
  const unclaimed = new Set(files);
  return found.flat().filter(({ file }) => unclaimed.delete(file));
});
