import { createHash } from "node:crypto";
import { basename, join, relative, resolve, sep } from "node:path";
import * as Effect from "effect/Effect";
import type { GitUnavailable } from "../../schema/errors.js";
import {
  citedAs,
  isCommit,
  noCommit,
  pathsNamedIn,
  resolvePaths,
  watchedFiles,
} from "../../schema/memory/citations.js";
import { detailsOf } from "../../schema/memory/details.js";
import { globsInUse, isExclusion } from "../../schema/memory/globs.js";
import type { Citation, Move } from "../../schema/memory/memory.js";
import { Citations } from "../../services/Citations.js";
import { Files, Git, Machine } from "../../services/Platform.js";
import { checkoutRoot, RepoIdentity } from "../../services/RepoIdentity.js";
import { readBytes } from "../platform/files.js";
import { traceMissingFile } from "./missing-files.js";
import { bracketedNamesAbove, checkoutHolding, filesBeneath, pathWithin } from "./project-files.js";

/** The same as `git hash-object --no-filters`, with the algorithm that made `sampleHash`. */
const blobHash = (bytes: Uint8Array, sampleHash: string): string =>
  createHash(sampleHash.length === 64 ? "sha256" : "sha1")
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest("hex");

/** Ignores line endings, because git converts them on checkout. */
const hasHash = (bytes: Uint8Array, hash: string): boolean => {
  if (blobHash(bytes, hash) === hash) return true;
  if (bytes.includes(0)) return false;
  const text = Buffer.from(bytes).toString("latin1");
  return ["\n", "\r\n"].some(
    (ending) => blobHash(Buffer.from(text.replace(/\r?\n/g, ending), "latin1"), hash) === hash,
  );
};

type State = "same" | "changed" | "missing" | "unreadable";

export const makeGitCitations = Effect.gen(function* () {
  const fs = yield* Files;
  const git = yield* Git;
  const machine = yield* Machine;
  const identity = yield* RepoIdentity;
  const states = new Map<string, { readonly stamp: string; readonly state: State }>();

  const checkout = Effect.zipWith(identity.project, checkoutRoot(identity), ({ kind }, root) => ({ kind, root }));

  const stateOf = Effect.fnUntraced(function* (path: string, recorded: string) {
    const stamp = yield* machine.stamp(path);
    const known = states.get(recorded + path);
    if (stamp !== undefined && known?.stamp === stamp) return known.state;
    const state = yield* Effect.match(readBytes(fs, path), {
      onFailure: (): State => "unreadable",
      onSuccess: (bytes): State => (bytes === undefined ? "missing" : hasHash(bytes, recorded) ? "same" : "changed"),
    });
    if (stamp !== undefined) states.set(recorded + path, { stamp, state });
    return state;
  });

  const filesIn = (root: string): Effect.Effect<ReadonlyArray<string>, GitUnavailable> =>
    Effect.map(git.run(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard"), ({ stdout }) =>
      stdout.split("\0"),
    );

  const citeEach = Effect.fn("Citations.cite")(function* (
    contents: ReadonlyArray<string>,
    preferred?: ReadonlyArray<string>,
  ) {
    const { root, kind } = yield* checkout;
    const named = contents.map(pathsNamedIn);
    if (kind === "directory" || named.flat().length === 0) return [];
    const cwd = yield* Effect.orElseSucceed(fs.realPath(machine.cwd), () => root);
    const folder = relative(root, cwd).replaceAll(sep, "/");
    const lastParts = new Set(named.flat().map((name) => basename(name)));
    const candidates = (yield* filesIn(root)).filter((file) => lastParts.has(basename(file)));
    const resolved = named.map((names) => resolvePaths(names, candidates, folder, preferred));
    if (resolved.flat().length === 0) return [];
    const head = yield* git.run(root, "rev-parse", "HEAD", "--abbrev-ref", "HEAD");
    const [commit = noCommit, branch = "HEAD"] = head.exitCode === 0 ? head.stdout.trim().split("\n") : [];
    const hashes = new Map<string, string>();
    for (const path of new Set(resolved.flat())) {
      const bytes = yield* Effect.orElseSucceed(readBytes(fs, join(root, path)), () => undefined);
      if (bytes !== undefined) hashes.set(path, blobHash(bytes, commit));
    }
    return resolved.map((paths): Citation | undefined => {
      const files = paths.filter((path) => hashes.has(path)).map((path) => [path, hashes.get(path)]);
      return files.length === 0
        ? undefined
        : { commit, ...(branch === "HEAD" ? {} : { branch }), files: Object.fromEntries(files) };
    });
  });

  return Citations.of({
    deadGlobs: Effect.fn("Citations.deadGlobs")(function* (globs) {
      const { root, kind } = yield* checkout;
      if (globs.length === 0) return [];
      const files = kind === "directory" ? yield* filesBeneath(fs, root) : yield* filesIn(root);
      const including = globs.filter((glob) => !isExclusion(glob));
      const inUse = new Set(globsInUse(including, files));
      const unlisted = including.filter((glob) => !inUse.has(glob));
      // Git does not list what it ignores.
      return yield* Effect.filter(unlisted, (glob) =>
        Effect.isFailure(fs.stat(join(root, glob.replace(/\/\*\*$/, "")))),
      );
    }),

    onOtherBranches: Effect.fn("Citations.onOtherBranches")(function* (globs) {
      const { root, kind } = yield* checkout;
      if (globs.length === 0 || kind === "directory") return [];
      const addedFiles = ["--no-renames", "--format=", "--name-only", "--diff-filter=A", "-z"];
      const otherBranches = ["--branches", "--remotes", "--not", "HEAD"];
      const { stdout } = yield* git.run(root, "log", ...addedFiles, ...otherBranches);
      return globsInUse(globs, stdout.split("\0"));
    }),
    checkoutOf: (path, cwd = ".") =>
      Effect.flatMap(identity.project, (project) => checkoutHolding(fs, project, resolve(machine.cwd, cwd, path))),
    bracketedNames: (files) => Effect.flatMap(checkoutRoot(identity), (root) => bracketedNamesAbove(fs, root, files)),
    locate: Effect.fnUntraced(function* (path, { cwd = ".", mustExist }) {
      const root = yield* checkoutRoot(identity);
      return yield* pathWithin(fs, root, resolve(machine.cwd, cwd, path), mustExist);
    }),

    cite: (content, preferred) => Effect.map(citeEach([content], preferred), ([citation]) => citation),
    citeEach,
    // The citation is untrusted, and the result goes into a prompt.
    staleness: Effect.fnUntraced(function* (memory) {
      const { content } = memory;
      const citation = detailsOf(memory).git;
      if (citation === undefined || !isCommit(citation.commit)) return undefined;
      const { commit } = citation;
      const root = yield* checkoutRoot(identity);
      const changed = new Set<string>();
      const deleted = new Set<string>();
      const elsewhere: Array<string> = [];
      const moved: Array<Move> = [];
      const untraced: Array<string> = [];
      for (const [path, recorded] of watchedFiles(citation)) {
        const state = yield* stateOf(join(root, path), recorded);
        const words = state === "same" ? undefined : citedAs(content, path);
        if (words === undefined) continue;
        const missing = state === "missing" ? yield* traceMissingFile(git, root, commit, path) : undefined;
        if (missing?._tag === "sparse") {
          if (missing.hash !== recorded) changed.add(words);
          continue;
        }
        // Use the full path only if the disk or git confirms it. Otherwise use the memory's own words.
        const isReal = state === "changed" || missing?._tag === "deleted" || missing?._tag === "moved";
        const name = isReal && !/\s/.test(path) ? path : words;
        // An unreadable file cannot be checked, so it counts as changed.
        (missing ? deleted : changed).add(name);
        if (missing?._tag === "movedOrDeleted") untraced.push(name);
        if (missing?._tag === "elsewhere") elsewhere.push(name);
        if (missing?._tag === "moved") moved.push({ from: name, to: missing.to });
      }
      if (changed.size + deleted.size === 0) return undefined;
      return {
        commit,
        changed: [...changed],
        deleted: [...deleted],
        ...(moved.length > 0 ? { moved } : {}),
        ...(elsewhere.length > 0 ? { elsewhere } : {}),
        ...(untraced.length > 0 ? { untraced } : {}),
      };
    }),
  });
});
