import { join } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { GitUnavailable } from "../../schema/errors.js";
import type { Project } from "../../schema/project.js";
import { oneLine } from "../../schema/text/text.js";
import { Machine } from "../../services/Platform.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { findCheckout, folderHashesOf, isRelativePath, poolFileIn, remoteOf, withoutCredentials } from "./checkout.js";
import { addUse, findOtherPools } from "./other-pools.js";

const make = Effect.gen(function* () {
  const fs = yield* FileSystem;
  const machine = yield* Machine;
  const { git } = machine;

  const fileOf = (scope: string): string => poolFileIn(machine.memoryDirectory, scope);

  const identify = Effect.gen(function* () {
    const cwd = yield* Effect.mapError(
      fs.realPath(machine.cwd),
      () => new GitUnavailable({ directory: machine.cwd, reason: "the folder is missing or cannot be opened." }),
    );
    const checkout = yield* findCheckout(fs, cwd);
    const { root, mainRoot, gitDirectory } = checkout ?? { root: cwd, mainRoot: cwd, gitDirectory: join(cwd, ".git") };
    const config = join(gitDirectory, "config");
    const stamp = yield* machine.stamp(config);

    // Asked at the root, since a clone can commit a folder that git would take for another repository.
    const askOrigin = git.run(root, "config", "--local", "--includes", "-z", "--get-all", "remote.origin.url");
    const answer = yield* checkout ? askOrigin : Effect.orElseSucceed(askOrigin, () => undefined);
    const listed = answer?.exitCode === 0 ? answer.stdout.replace(/\0$/, "").split("\0") : [];
    const urls = listed.map((url) => url.trim());
    // Nanocoder uses `git config --get`, which returns the last URL.
    const url = urls.at(-1) ?? "";
    // A relative origin has the same text in unrelated repositories, so it names no pool.
    const origin = isRelativePath(url) ? "" : url;
    if (checkout && origin === "") {
      // `git config` gives the same answer for "no origin" and for "unsafe repository".
      const probe = yield* git.run(root, "rev-parse", "--git-dir");
      if (probe.exitCode !== 0)
        return yield* new GitUnavailable({ directory: cwd, reason: `git refuses it. ${oneLine(probe.stderr)}` });
    }
    const project: Project = {
      scope: origin === "" ? mainRoot : withoutCredentials(origin),
      kind: origin !== "" ? "origin" : checkout ? "repository" : "directory",
      root,
      file: fileOf(origin || mainRoot),
    };
    return { project, cwd, root, mainRoot, gitDirectory, urls, config, stamp };
  });

  // The identity is cached until the git config changes, so that a long-lived host starts git once.
  let known: Effect.Effect.Success<typeof identify> | undefined;
  const identity = Effect.gen(function* () {
    if (known?.stamp === undefined || known.stamp !== (yield* machine.stamp(known.config))) known = yield* identify;
    return known;
  });

  return RepoIdentity.of({
    project: Effect.map(identity, ({ project }) => project),
    otherPools: Effect.flatMap(identity, (here) =>
      findOtherPools({ fs, home: machine.home, startedIn: machine.cwd, here, fileOf }),
    ),
    noteUse: Effect.gen(function* () {
      const here = yield* identity;
      const use = { path: here.mainRoot, ...(yield* folderHashesOf(fs, here)) };
      yield* addUse(fs, here.project.file, remoteOf(here.urls.at(-1) ?? ""), use);
    }).pipe(Effect.ignore),
  });
});

/** Names the pool after the repository's origin, or else its path. */
export const layerGit: Layer.Layer<RepoIdentity, never, FileSystem | Machine> = Layer.effect(RepoIdentity, make);
