import { createHash } from "node:crypto";
import { basename, dirname, join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import { spellingsOf, withoutCredentials } from "../rules/origin.js";
import { oneLine } from "../rules/text.js";
import { GitUnavailable } from "../schema/errors.js";
import { fieldsOf, itemsOf, parseJson } from "../schema/json.js";
import type { Project } from "../schema/project.js";
import { Files } from "../services/Files.js";
import { Git, type GitResult } from "../services/Git.js";
import { Machine } from "../services/Machine.js";
import { RepoIdentity } from "../services/RepoIdentity.js";
import { Workspace } from "../services/Workspace.js";
import { namesIn, textIn } from "./files.js";

interface Checkout {
  readonly root: string;
  /** What all worktrees of the repository have in common. */
  readonly mainRoot: string;
  readonly config: string;
}

const checkoutsSuffix = ".checkouts";

export const makeGitRepoIdentity: Effect.Effect<RepoIdentity["Type"], never, Files | Git | Machine | Workspace> =
  Effect.gen(function* () {
    const fs = yield* Files;
    const git = yield* Git;
    const machine = yield* Machine;
    const workspace = yield* Workspace;

    const fileOf = (scope: string): string =>
      join(workspace.memoryDirectory, `${createHash("sha256").update(scope).digest("hex").slice(0, 32)}.json`);

    // Looked for on disk, since a git that is missing or refuses the repository cannot say that there is one.
    const findCheckout = (root: string): Effect.Effect<Checkout | undefined> =>
      Effect.gen(function* () {
        const dotGit = join(root, ".git");
        const isDirectory = yield* Effect.isSuccess(fs.stat(join(dotGit, "HEAD")));
        if (isDirectory) return { root, mainRoot: root, config: join(dotGit, "config") };
        const link = /^gitdir: (.+)/.exec(yield* textIn(fs, dotGit))?.[1];
        if (link === undefined) return dirname(root) === root ? undefined : yield* findCheckout(dirname(root));
        const shared = (yield* textIn(fs, resolve(root, link, "commondir"))).trim();
        const common = resolve(root, link, shared);
        const mainRoot = shared === "" ? root : basename(common) === ".git" ? dirname(common) : common;
        return { root, mainRoot, config: join(common, "config") };
      });

    const refused = (directory: string, { stderr }: GitResult): GitUnavailable =>
      new GitUnavailable({ directory, reason: `git refuses it. ${oneLine(stderr)}` });

    const identify = Effect.gen(function* () {
      const cwd = yield* Effect.mapError(
        fs.realPath(workspace.cwd),
        () => new GitUnavailable({ directory: workspace.cwd, reason: "the folder is missing or cannot be opened." }),
      );
      const checkout = yield* findCheckout(cwd);
      const { root, mainRoot, config } = checkout ?? { root: cwd, mainRoot: cwd, config: join(cwd, ".git", "config") };
      const stamp = yield* machine.stamp(config);

      const askOrigin = git.run(cwd, "config", "--get", "remote.origin.url");
      const answer = yield* checkout ? askOrigin : Effect.orElseSucceed(askOrigin, () => undefined);
      const origin = answer?.exitCode === 0 ? answer.stdout.trim() : "";
      if (checkout && origin === "") {
        // `git config` gives the same answer for "no origin" and for "unsafe repository".
        const probe = yield* git.run(cwd, "rev-parse", "--git-dir");
        if (probe.exitCode !== 0) return yield* refused(cwd, probe);
      }
      const project: Project = {
        scope: origin === "" ? mainRoot : withoutCredentials(origin),
        kind: origin !== "" ? "origin" : checkout ? "repository" : "directory",
        root,
        file: fileOf(origin || mainRoot),
      };
      return { project, mainRoot, config, stamp, otherScopes: [mainRoot, root, cwd, ...spellingsOf(origin)] };
    });

    // Kept until the repository's config changes, so that a long-lived host starts git once.
    let known: Effect.Effect.Success<typeof identify> | undefined;
    const identity = Effect.gen(function* () {
      if (known?.stamp === undefined || known.stamp !== (yield* machine.stamp(known.config))) known = yield* identify;
      return known;
    });

    const checkoutsIn = (path: string): Effect.Effect<ReadonlyArray<unknown>> =>
      Effect.map(textIn(fs, path), (text) => itemsOf(fieldsOf(parseJson(text)).checkouts));

    return RepoIdentity.of({
      project: Effect.map(identity, ({ project }) => project),

      earlierFiles: Effect.gen(function* () {
        const { project, mainRoot, otherScopes } = yield* identity;
        const notes = (yield* namesIn(fs, workspace.memoryDirectory))
          .filter((name) => name.endsWith(checkoutsSuffix))
          .map((name) => join(workspace.memoryDirectory, name));
        const ours = yield* Effect.filter(notes, (note) =>
          Effect.map(checkoutsIn(note), (all) => all.includes(mainRoot)),
        );
        const files = [...otherScopes.map(fileOf), ...ours.map((note) => note.slice(0, -checkoutsSuffix.length))];
        return [...new Set(files)].filter((file) => file !== project.file);
      }),

      // Only a hint, so it is written without ceremony and a failure is of no account.
      noteUse: Effect.gen(function* () {
        const { project, mainRoot } = yield* identity;
        const path = project.file + checkoutsSuffix;
        const checkouts = yield* checkoutsIn(path);
        if (project.kind !== "origin" || checkouts.includes(mainRoot)) return;
        const note = { version: 1, checkouts: [...checkouts.slice(-49), mainRoot] };
        yield* fs.writeFileString(path, JSON.stringify(note), { mode: 0o600 });
      }).pipe(Effect.ignore),
    });
  });
