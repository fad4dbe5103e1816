import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import type { FileSystem } from "@effect/platform/FileSystem";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { globMatches, maxPathLength } from "../../schema/memory/globs.js";
import { teamFolder } from "../../schema/memory/markdown.js";
import type { Project } from "../../schema/project.js";
import type { PathKinds } from "../../services/Citations.js";
import { listOrEmpty, readTextOrEmpty } from "../platform/files.js";
import { findCheckout, isRelativePath, originsOf, poolFileIn } from "./checkout.js";

const maxWalked = 5000;

/** Lists a folder outside git, breadth first. It stops early in a huge one, such as a home folder. */
export const filesBeneath = Effect.fnUntraced(function* (
  fs: FileSystem,
  root: string,
): Effect.fn.Return<ReadonlyArray<string>> {
  const found = [...(yield* listOrEmpty(fs, root))];
  for (const path of found) {
    if (found.length > maxWalked) break;
    if (["node_modules", ".git"].includes(basename(path)) || (yield* Effect.isSuccess(fs.readLink(join(root, path)))))
      continue;
    for (const name of yield* listOrEmpty(fs, join(root, path))) found.push(`${path}/${name}`);
  }
  return found;
});

/** Resolves the links in as much of a path as exists. */
const realPathOf = (fs: FileSystem, path: string): Effect.Effect<string> =>
  dirname(path) === path
    ? Effect.succeed(path)
    : Effect.orElse(fs.realPath(path), () =>
        Effect.map(realPathOf(fs, dirname(path)), (real) => join(real, basename(path))),
      );

export const pathInside = (root: string, path: string): string | undefined => {
  const rest = relative(root, path).replaceAll(sep, "/");
  return rest === "" || /^\.\.(?:\/|$)/.test(rest) || isAbsolute(rest) ? undefined : rest;
};

/** A path from `root`, with its links resolved and as it was spelled. The real one also has the case that the disk has. */
export const pathWithin = Effect.fnUntraced(function* (
  fs: FileSystem,
  root: string,
  path: string,
  accepts: PathKinds = "any path",
): Effect.fn.Return<ReadonlyArray<string>> {
  if (path.length > maxPathLength || path.includes("\0")) return [];
  const info = accepts === "any path" ? undefined : yield* Effect.orElseSucceed(fs.stat(path), () => undefined);
  const isFolder = accepts === "folders too" && info?.type === "Directory";
  if (accepts !== "any path" && info?.type !== "File" && !isFolder) return [];
  const found = [yield* realPathOf(fs, path), path].flatMap((one) => pathInside(root, one) ?? []);
  return Arr.dedupe(found).map((inside) => (isFolder ? `${inside}/` : inside));
});

/** The root of the nearest worktree of this project above a path. */
export const checkoutHolding = Effect.fnUntraced(function* (fs: FileSystem, project: Project, path: string) {
  if (path.length > maxPathLength || project.kind === "directory") return undefined;
  let found = yield* findCheckout(fs, yield* realPathOf(fs, path));
  if (found?.root === project.root) return found.root;
  const ours = yield* realPathOf(fs, (yield* findCheckout(fs, project.root))?.gitDirectory ?? project.root);
  // A submodule's files count as those of the worktree around it.
  while (found && (yield* realPathOf(fs, found.gitDirectory)) !== ours) {
    found = dirname(found.root) === found.root ? undefined : yield* findCheckout(fs, dirname(found.root));
  }
  return found?.root;
});

/** The root of the repository that holds a path, if that has memories which are not this project's. It starts no git. */
export const otherRepositoryHolding = Effect.fnUntraced(function* (fs: FileSystem, project: Project, path: string) {
  const found = path.length > maxPathLength ? undefined : yield* findCheckout(fs, yield* realPathOf(fs, path));
  if (found === undefined || found.root === project.root) return undefined;
  if (project.kind === "directory" && pathInside(project.root, found.root)) return found.root;
  const origin = (yield* originsOf(fs, found)).findLast((url) => !isRelativePath(url));
  const pool = poolFileIn(dirname(project.file), origin ?? found.mainRoot);
  const hasMemories =
    (yield* readTextOrEmpty(fs, pool)).includes('"content"') ||
    (yield* listOrEmpty(fs, join(found.root, teamFolder))).length > 0;
  return pool !== project.file && hasMemories ? found.root : undefined;
});

export const bracketedNamesAbove = (
  fs: FileSystem,
  root: string,
  files: ReadonlyArray<string>,
): Effect.Effect<ReadonlyArray<string>> => {
  const folders = files.flatMap((file) =>
    file.split("/").map((_, depth, names) => join(root, ...names.slice(0, depth))),
  );
  return Effect.map(
    Effect.forEach(new Set(folders), (folder) => listOrEmpty(fs, folder)),
    (names) => names.flat().filter((name) => name.includes("[")),
  );
};

/** A few of the paths that a shell would make of one with stars. They stand for the rest. */
export const expandStars = Effect.fnUntraced(function* (fs: FileSystem, path: string) {
  const start = path.lastIndexOf(sep, path.indexOf("*"));
  if (!path.includes("*") || path.length > maxPathLength) return [path];
  let found: ReadonlyArray<string> = [path.slice(0, start + 1)];
  for (const pattern of path
    .slice(start + 1)
    .split(sep)
    .filter((name) => name !== "**")
    .slice(0, 10)) {
    const matches = yield* Effect.forEach(found, (folder) =>
      Effect.map(listOrEmpty(fs, folder), (names) =>
        names.filter((name) => !name.startsWith(".") && globMatches(pattern, name)).map((name) => join(folder, name)),
      ),
    );
    found = matches.flat().slice(0, 5);
  }
  return found;
});
