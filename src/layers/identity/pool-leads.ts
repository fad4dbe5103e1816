import { dirname, join, sep } from "node:path";
import * as Effect from "effect/Effect";
import { remoteOf, spellingsOf } from "../../schema/memory/origin.js";
import type { OtherPool, PoolReason, Project } from "../../schema/project.js";
import type { Files } from "../../services/Platform.js";
import { listOrEmpty, readTextOrEmpty } from "../platform/files.js";
import {
  type Checkout,
  type FolderHashes,
  findCheckout,
  folderHashesOf,
  folderMark,
  reflogOf,
  submodulesOf,
} from "./checkout.js";
import { type PoolUsers, readPoolUsers, type Use } from "./pool-users.js";

export interface Here extends Checkout {
  readonly project: Project;
  readonly cwd: string;
  /** Every URL of `origin`. The last names the pool. */
  readonly urls: ReadonlyArray<string>;
}

interface Search {
  readonly fs: Files["Type"];
  readonly home: string;
  readonly here: Here;
  readonly fileOf: (scope: string) => string;
  /** Every other pool. */
  readonly pools: ReadonlyArray<PoolUsers & { readonly file: string }>;
}

type Leads = Effect.Effect<ReadonlyArray<OtherPool>>;

const sameMark = (a: string, b: string): boolean => a !== "" && a === b;

/** False once the path has been given to another project. */
const mayBeSame = (use: Use, marks: FolderHashes): boolean =>
  use.folder === "" || sameMark(use.folder, marks.folder) || sameMark(use.history, marks.history);

/** The pools of the origins that a checkout's config names, read without starting git. */
const originPools = ({ fs, fileOf }: Search, root: string): Effect.Effect<ReadonlyArray<readonly [string, string]>> =>
  Effect.gen(function* () {
    const checkout = yield* findCheckout(fs, root);
    const config = checkout?.root === root ? yield* readTextOrEmpty(fs, join(checkout.gitDirectory, "config")) : "";
    const section = /^\[remote "origin"\]([\s\S]*?)(?=^\[|$(?![\s\S]))/m.exec(config)?.[1] ?? "";
    return Array.from(section.matchAll(/^[ \t]*url = (.+)/gm), ([, url = ""]) => [fileOf(url), url] as const);
  });

/** Pools that this very folder has written to. */
const ownPools = ({ fs, here, fileOf, pools }: Search): Leads =>
  Effect.gen(function* () {
    const marks = yield* folderHashesOf(fs, here);
    const leads = here.urls.map((url): OtherPool => ({ file: fileOf(url), reason: "url-added" }));
    for (const { file, uses } of pools) {
      const isByPath = file === fileOf(here.mainRoot);
      if (isByPath && uses.length === 0) leads.push({ file, reason: "origin-added" });
      for (const use of uses) {
        if (use.path === here.mainRoot) {
          if (mayBeSame(use, marks)) leads.push({ file, reason: isByPath ? "origin-added" : "origin-changed" });
        } else if (
          sameMark(use.folder, marks.folder) ||
          (sameMark(use.history, marks.history) && (yield* Effect.isFailure(fs.stat(use.path))))
        ) {
          leads.push({ file, reason: file === fileOf(use.path) ? "moved" : "origin-changed", path: use.path });
        }
      }
    }
    // Nanocoder names the pool of a project with no origin after the folder that it was started in.
    const folders = [here.root, here.cwd].filter((path) => path !== here.mainRoot);
    return [...leads, ...folders.map((path): OtherPool => ({ file: fileOf(path), reason: "folder", path }))];
  });

const sameRemote = (search: Search): Leads =>
  Effect.gen(function* () {
    const origin = search.here.urls.at(-1) ?? "";
    const wanted = remoteOf(origin);
    if (wanted === "") return [];
    const files = spellingsOf(origin).map(search.fileOf);
    for (const { file, remote, uses } of search.pools) {
      if (remote === wanted) files.push(file);
      // A version 1 note does not name its remote, but its checkouts may.
      for (const { path } of remote === "" ? uses : []) {
        const origins = yield* originPools(search, path);
        if (origins.some(([pool, url]) => pool === file && remoteOf(url) === wanted)) files.push(file);
      }
    }
    return files.map((file) => ({ file, reason: "same-remote" }));
  });

/** A pool with no note tells where it is from only by the commits that its records were saved at. */
const sameHistory = ({ fs, here, pools }: Search): Leads =>
  Effect.gen(function* () {
    const unnoted = pools.filter(({ uses }) => uses.length === 0);
    if (here.project.kind !== "repository" || unnoted.length === 0) return [];
    const commits = new Set((yield* reflogOf(fs, here)).split("\n").map((line) => line.split(" ")[1]));
    const found = yield* Effect.filter(unnoted, ({ file }) =>
      Effect.map(readTextOrEmpty(fs, file), (text) =>
        [...text.matchAll(/"commit": ?"([\da-f]+)"/g)].some(([, commit]) => commits.has(commit)),
      ),
    );
    return found.map(({ file }) => ({ file, reason: "same-history" }));
  });

/** The nearest folder above with a pool. The home folder and those above it hold every project, so they say nothing. */
const folderAbove = (search: Search, below: string): Leads =>
  Effect.gen(function* () {
    const path = dirname(below);
    if (dirname(path) === path || (search.home + sep).startsWith(path + sep)) return [];
    const mark = yield* folderMark(path);
    const found = search.pools.filter(
      ({ file, uses }) => file === search.fileOf(path) || uses.some(({ folder }) => sameMark(folder, mark)),
    );
    if (found.length === 0) return yield* folderAbove(search, path);
    return found.map(({ file }) => ({ file, reason: "subfolder", path }));
  });

const acrossSubmodules = (search: Search): Leads =>
  Effect.gen(function* () {
    const { fs, here, fileOf } = search;
    const related = (yield* submodulesOf(fs, here.root))
      .filter((path) => path.startsWith(here.root + sep))
      .map((path): readonly [string, PoolReason] => [path, "superproject"]);
    const outer = yield* findCheckout(fs, dirname(here.root));
    if (outer && (yield* submodulesOf(fs, outer.root)).includes(here.root)) related.push([outer.mainRoot, "submodule"]);
    const leads: Array<OtherPool> = [];
    for (const [path, reason] of related) {
      leads.push({ file: (yield* originPools(search, path)).at(-1)?.[0] ?? fileOf(path), reason, path });
    }
    return leads;
  });

/** The other pools that may hold this project's memories, each with its surest reason. Starts no process. */
export const findOtherPools = (place: Omit<Search, "pools">): Leads =>
  Effect.gen(function* () {
    const { fs, here } = place;
    const directory = dirname(here.project.file);
    const files = (yield* listOrEmpty(fs, directory))
      .filter((name) => name.endsWith(".json"))
      .map((name) => join(directory, name))
      .filter((file) => file !== here.project.file);
    if (files.length === 0) return [];
    const pools = yield* Effect.forEach(files, (file) =>
      Effect.map(readPoolUsers(fs, file), (note) => ({ ...note, file })),
    );
    const search = { ...place, pools };
    const leads = yield* Effect.all([
      ownPools(search),
      sameRemote(search),
      here.project.kind === "directory" ? folderAbove(search, here.cwd) : acrossSubmodules(search),
      sameHistory(search),
    ]);
    const unclaimed = new Set(files);
    return leads.flat().filter(({ file }) => unclaimed.delete(file));
  });
