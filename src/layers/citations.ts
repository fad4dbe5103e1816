import { createHash } from "node:crypto";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { isRepoRelative, maxCited, pathsNamedIn, resolvePaths } from "../rules/citations.js";
import { isCitation } from "../schema/memory.js";
import { Citations } from "../services/Citations.js";
import { Files } from "../services/Files.js";
import { Git } from "../services/Git.js";
import { Machine } from "../services/Machine.js";
import { RepoIdentity } from "../services/RepoIdentity.js";
import { readBytes } from "./files.js";

export const makeGitCitations: Effect.Effect<Citations["Type"], never, Files | Git | Machine | RepoIdentity> =
  Effect.gen(function* () {
    const fs = yield* Files;
    const git = yield* Git;
    const machine = yield* Machine;
    const identity = yield* RepoIdentity;
    const hashes = new Map<string, { readonly stamp: string; readonly hash: string | undefined }>();

    /** As `git hash-object --no-filters`, in the algorithm of `like`. Undefined for a file that is gone. */
    const blobHash = Effect.fnUntraced(function* (path: string, like: string) {
      const algorithm = like.length === 64 ? "sha256" : "sha1";
      const stamp = yield* machine.stamp(path);
      const known = hashes.get(algorithm + path);
      if (stamp !== undefined && known?.stamp === stamp) return known.hash;
      const bytes = yield* readBytes(fs, path);
      const hash = bytes && createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
      if (stamp !== undefined) hashes.set(algorithm + path, { stamp, hash });
      return hash;
    });

    return Citations.of({
      cite: Effect.fn("Citations.cite")(function* (content) {
        const { root, kind } = yield* identity.project;
        const names = pathsNamedIn(content);
        if (kind === "directory" || names.length === 0) return undefined;
        // A cloned repository's settings must not get to run a program here.
        const tracked = yield* git.run(root, "-c", "core.fsmonitor=false", "ls-files", "-z");
        const paths = resolvePaths(names, tracked.stdout.split("\0"));
        if (paths.length === 0) return undefined;
        const head = yield* git.run(root, "rev-parse", "HEAD", "--abbrev-ref", "HEAD");
        const [commit = "", branch = "HEAD"] = head.stdout.trim().split("\n");
        if (head.exitCode !== 0) return undefined;
        const files: Array<readonly [string, string]> = [];
        for (const path of paths) {
          const hash = yield* Effect.orElseSucceed(blobHash(join(root, path), commit), () => undefined);
          if (hash !== undefined) files.push([path, hash]);
        }
        if (files.length === 0) return undefined;
        return { commit, ...(branch === "HEAD" ? {} : { branch }), files: Object.fromEntries(files) };
      }),

      drift: Effect.fnUntraced(function* ({ git: citation }) {
        if (!isCitation(citation)) return undefined;
        const { root } = yield* identity.project;
        const changed: Array<string> = [];
        const deleted: Array<string> = [];
        for (const [path, recorded] of Object.entries(citation.files)
          .filter(([path]) => isRepoRelative(path))
          .slice(0, maxCited)) {
          // A file that can no longer be read cannot be vouched for.
          const hash = yield* Effect.orElseSucceed(blobHash(join(root, path), recorded), () => "");
          if (hash !== recorded) (hash === undefined ? deleted : changed).push(path);
        }
        return changed.length + deleted.length === 0 ? undefined : { commit: citation.commit, changed, deleted };
      }),
    });
  });
