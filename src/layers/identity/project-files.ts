import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import type { FileSystem } from "@effect/platform/FileSystem";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { maxPathLength } from "../../schema/memory/globs.js";
import type { Project } from "../../schema/project.js";
import type { FoundCheckout, PathKinds } from "../../services/Citations.js";
import { listOrEmpty } from "../platform/files.js";
import { findCheckout } from "./checkout.js";

const maxWalked = 5000;

/** Lists a folder outside git, breadth first. It stops early in a huge one, such as a home folder. */
export const filesBeneath = (fs: FileSystem, root: string): Effect.Effect<ReadonlyArray<string>> =>
  Effect.gen(function* () {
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
export const pathWithin = (
  fs: FileSystem,
  root: string,
  path: string,
  accepts: PathKinds = "any path",
): Effect.Effect<ReadonlyArray<string>> =>
  Effect.gen(function* () {
    if (path.length > maxPathLength || path.includes("\0")) return [];
    const info = accepts === "any path" ? undefined : yield* Effect.orElseSucceed(fs.stat(path), () => undefined);
    const isFolder = accepts === "folders too" && info?.type === "Directory";
    if (accepts !== "any path" && info?.type !== "File" && !isFolder) return [];
    const found = [yield* realPathOf(fs, path), path].flatMap((one) => pathInside(root, one) ?? []);
    return Arr.dedupe(found).map((inside) => (isFolder ? `${inside}/` : inside));
  });

/** The nearest worktree of this project above a path. For a project that is a plain folder, any repository beneath it. */
export const checkoutHolding = (
  fs: FileSystem,
  project: Project,
  path: string,
): Effect.Effect<FoundCheckout | undefined> =>
  Effect.gen(function* () {
    if (path.length > maxPathLength) return undefined;
    let found = yield* findCheckout(fs, yield* realPathOf(fs, path));
    if (found?.root === project.root) return { root: found.root, isOurs: true };
    if (project.kind === "directory")
      return found && pathInside(project.root, found.root) ? { root: found.root, isOurs: false } : undefined;
    const ours = yield* realPathOf(fs, (yield* findCheckout(fs, project.root))?.gitDirectory ?? project.root);
    // A submodule's files count as those of the worktree around it.
    while (found && (yield* realPathOf(fs, found.gitDirectory)) !== ours) {
      found = dirname(found.root) === found.root ? undefined : yield* findCheckout(fs, dirname(found.root));
    }
    return found && { root: found.root, isOurs: true };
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
