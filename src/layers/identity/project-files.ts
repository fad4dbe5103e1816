import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import * as Effect from "effect/Effect";
import type { Files } from "../../services/Platform.js";
import { listOrEmpty, modifiedAt } from "../platform/files.js";

const maxWalked = 5000;

/** Lists a folder outside git, breadth first. It stops early in a huge one, such as a home folder. */
export const filesBeneath = (fs: Files["Type"], root: string): Effect.Effect<ReadonlyArray<string>> =>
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

const realPathOf = (fs: Files["Type"], path: string): Effect.Effect<string> =>
  dirname(path) === path
    ? Effect.succeed(path)
    : Effect.orElse(fs.realPath(path), () =>
        Effect.map(realPathOf(fs, dirname(path)), (real) => join(real, basename(path))),
      );

const inside = (root: string, path: string): string | undefined => {
  const rest = relative(root, path).replaceAll(sep, "/");
  return rest === "" || /^\.\.(?:\/|$)/.test(rest) || isAbsolute(rest) ? undefined : rest;
};

/** A path relative to `root`, or undefined if it is outside. An agent may reach the project through a symlink. */
export const pathWithin = (
  fs: Files["Type"],
  root: string,
  path: string,
  mustExist: boolean,
): Effect.Effect<string | undefined> =>
  Effect.gen(function* () {
    if (mustExist && (yield* modifiedAt(fs, path)) === undefined) return undefined;
    return inside(root, path) ?? inside(root, yield* realPathOf(fs, path));
  });
