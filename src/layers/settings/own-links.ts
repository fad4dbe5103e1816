import { basename, dirname, join, resolve, sep } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import { type GitUnavailable, WriteFailed } from "../../schema/errors.js";
import { Machine } from "../../services/Platform.js";
import { RepoIdentity, rootOf } from "../../services/RepoIdentity.js";

const maxLinks = 40;

/** The real path of a file that need not exist. Links committed to the repository are refused, since they could lead anywhere. */
export const followOwnLinks = Effect.fn("followOwnLinks")(function* (file: string, worktree?: string) {
  const fs = yield* FileSystem;
  const { git } = yield* Machine;
  const { home } = yield* Machine;
  const identity = yield* RepoIdentity;
  const { kind } = yield* identity.project;
  const root = worktree ?? (yield* rootOf(identity));
  // If the repository is the home folder, its links are the person's own.
  // A folder outside git may be an unpacked archive, whose links are no more theirs than a clone's.
  const isClone =
    (kind !== "directory" || worktree !== undefined) &&
    root !== (yield* Effect.orElseSucceed(fs.realPath(home), () => home));

  const isCommitted = (link: string): Effect.Effect<boolean, GitUnavailable> =>
    Effect.map(
      git.run(dirname(link), "ls-files", "--", `:(icase,literal)${basename(link)}`),
      ({ exitCode, stdout }) => exitCode !== 0 || stdout !== "",
    );

  let links = 0;
  const follow = (path: string): Effect.Effect<string, WriteFailed | GitUnavailable> =>
    Effect.gen(function* () {
      if (dirname(path) === path) return path;
      const real = join(yield* follow(dirname(path)), basename(path));
      const link = yield* Effect.orElseSucceed(fs.readLink(real), () => undefined);
      if (link === undefined) return real;
      const target = resolve(dirname(real), link);
      if (isClone && real.startsWith(root + sep) && (yield* isCommitted(real))) {
        const reason = `the repository holds ${real} as a link to ${target}. Replace the link, or edit its target by hand.`;
        return yield* new WriteFailed({ path: file, reason });
      }
      if (++links > maxLinks)
        return yield* new WriteFailed({ path: file, reason: "its links form a loop. Mend them." });
      return yield* follow(target);
    });
  return yield* follow(file);
});
