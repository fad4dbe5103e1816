import { createHash } from "node:crypto";
import { basename, join, relative, sep } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { GitUnavailable } from "../../schema/errors.js";
import { detailsOf } from "../../schema/memory/details.js";
import { globsInUse, isExclusion, withForwardSlashes } from "../../schema/memory/globs.js";
import { sourceOf } from "../../schema/memory/markdown.js";
import {
  citedAs,
  isCommit,
  noCommit,
  pathsNamedIn,
  resolvePaths,
  watchedFiles,
} from "../../schema/memory/staleness.js";
import type { Citation, Memory, Move } from "../../schema/memory.js";
import { Citations } from "../../services/Citations.js";
import { Machine, type Platform } from "../../services/Platform.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { readBytes } from "../platform/files.js";
import { absolutePath } from "../platform/folders.js";
import { makeTracer, traceGlobs, withoutIgnored } from "./missing-files.js";
import {
  bracketedNamesAbove,
  checkoutHolding,
  expandStars,
  filesBeneath,
  otherRepositoryHolding,
  pathWithin,
} from "./project-files.js";

/** The same as `git hash-object --no-filters`. */
const blobHash = (bytes: Uint8Array, algorithm: string): string =>
  createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest("hex");

/** Whether a hash, or the start of one, is that of these bytes. */
const isHashOf = (bytes: Uint8Array, hash: string): boolean =>
  hash !== "" && ["sha1", "sha256"].some((algorithm) => blobHash(bytes, algorithm).startsWith(hash));

/** Ignores line endings, because git converts them on checkout. */
const hasHash = (bytes: Uint8Array, hash: string): boolean => {
  if (isHashOf(bytes, hash)) return true;
  if (bytes.includes(0)) return false;
  const text = Buffer.from(bytes).toString("latin1");
  return ["\n", "\r\n"].some((ending) => isHashOf(Buffer.from(text.replace(/\r?\n/g, ending), "latin1"), hash));
};

type State = "same" | "changed" | "missing" | "unreadable";

const make = Effect.gen(function* () {
  const fs = yield* FileSystem;
  const machine = yield* Machine;
  const { git } = machine;
  const identity = yield* RepoIdentity;
  const states = new Map<string, { readonly stamp: string; readonly state: State }>();

  const withHome = (path: string): string => path.replace(/^~(?=\/|$)/, () => machine.home);
  const resolvePath = (path: string, cwd: string): string =>
    absolutePath(machine.platform, machine.cwd, cwd, withHome(path));
  const traceMissingFile = makeTracer(git);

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
    const { root, kind } = yield* identity.project;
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
      if (bytes !== undefined) hashes.set(path, blobHash(bytes, commit.length === 64 ? "sha256" : "sha1"));
    }
    return resolved.map((paths): Citation | undefined => {
      const files = paths.filter((path) => hashes.has(path)).map((path) => [path, hashes.get(path)]);
      return files.length === 0
        ? undefined
        : { commit, ...(branch === "HEAD" ? {} : { branch }), files: Object.fromEntries(files) };
    });
  });

  const listFiles = Effect.flatMap(identity.project, ({ root, kind }) =>
    kind === "directory" ? filesBeneath(fs, root) : filesIn(root),
  );

  const deadGlobs = Effect.fn("Citations.deadGlobs")(function* (globs: ReadonlyArray<string>) {
    if (globs.length === 0) return [];
    const { root } = yield* identity.project;
    const including = globs.filter((glob) => !isExclusion(glob));
    const inUse = new Set(globsInUse(including, yield* listFiles));
    const unused = including.filter((glob) => !inUse.has(glob));
    return yield* withoutIgnored(git, root, unused);
  });

  // The citation is untrusted, and the result goes into a prompt.
  const staleness = Effect.fnUntraced(function* (memory: Memory, worktree?: string) {
    const citation = detailsOf(memory).git;
    if (citation === undefined || !isCommit(citation.commit)) return undefined;
    const { commit } = citation;
    const root = worktree ?? (yield* identity.project).root;
    const changed = new Set<string>();
    const deleted = new Set<string>();
    const elsewhere: Array<string> = [];
    const moved: Array<Move> = [];
    const untraced: Array<string> = [];
    const unexplained: Array<string> = [];
    for (const [path, recorded] of watchedFiles(citation)) {
      const state = yield* stateOf(join(root, path), recorded);
      const words = state === "same" ? undefined : (citedAs(memory.content, path) ?? (sourceOf(memory) && path));
      if (words === undefined) continue;
      const missing = state === "missing" ? yield* traceMissingFile(root, commit, path) : undefined;
      if (missing?._tag === "sparse") {
        if (!missing.hash.startsWith(recorded)) changed.add(words);
        continue;
      }
      // Use the full path only if the disk or git confirms it. Otherwise use the memory's own words.
      const isReal = state === "changed" || missing?._tag === "deleted" || missing?._tag === "moved";
      const name = isReal && !/\s/.test(path) ? path : words;
      // An unreadable file cannot be checked, so it counts as changed.
      (missing ? deleted : changed).add(name);
      if (missing?._tag === "movedOrDeleted") untraced.push(name);
      if (missing?._tag === "unknown") unexplained.push(name);
      if (missing?._tag === "elsewhere") elsewhere.push(name);
      if (missing?._tag === "moved") moved.push({ from: name, to: missing.to });
    }
    if (changed.size + deleted.size === 0) return undefined;
    return {
      commit,
      changed: [...changed],
      deleted: [...deleted],
      ...(moved.length > 0 && { moved }),
      ...(elsewhere.length > 0 && { elsewhere }),
      ...(untraced.length > 0 && { untraced }),
      ...(unexplained.length > 0 && { unexplained }),
    };
  });

  return Citations.of({
    deadGlobs,
    traceDeadGlobs: Effect.fn("Citations.traceDeadGlobs")(function* (globs) {
      return yield* traceGlobs(git, (yield* identity.project).root, yield* deadGlobs(globs));
    }),
    matchesFile: Effect.map(listFiles, (files) => {
      const known = new Map<string, boolean>();
      return (glob) => {
        const matches = known.get(glob) ?? globsInUse([glob], files).length > 0;
        known.set(glob, matches);
        return matches;
      };
    }),
    checkoutOf: (path, cwd = ".") =>
      Effect.flatMap(identity.project, (project) => checkoutHolding(fs, project, resolvePath(path, cwd))),
    otherRepositoryAt: (path, cwd = ".") =>
      Effect.flatMap(identity.project, (project) => otherRepositoryHolding(fs, project, resolvePath(path, cwd))),
    bracketedNames: (root, files) => bracketedNamesAbove(fs, root, files),
    globFromRoot: Effect.fnUntraced(function* (written) {
      const [, sign = "", glob = ""] = /^(!?)(.*)$/s.exec(withForwardSlashes(written.trim())) ?? [];
      if (!/^(?:[a-z]:)?\//i.test(glob)) return written;
      // Brackets and braces may be part of the checkout's own path, so each of the glob's folders is tried as the root.
      const { root } = yield* identity.project;
      for (const { index } of glob.matchAll(/\//g)) {
        const folder = absolutePath(machine.platform, machine.cwd, glob.slice(0, index + 1));
        if ((yield* Effect.orElseSucceed(fs.realPath(folder), () => "")) === root)
          return sign + (glob.slice(index + 1) || "**");
      }
      return written;
    }),
    locate: Effect.fnUntraced(function* (path, { root, cwd = ".", accepts }) {
      const paths = accepts === "any path" ? [resolvePath(path, cwd)] : yield* expandStars(fs, resolvePath(path, cwd));
      return (yield* Effect.forEach(paths, (one) => pathWithin(fs, root, one, accepts))).flat();
    }),

    cite: (content, preferred) => Effect.map(citeEach([content], preferred), ([citation]) => citation),
    citeEach,
    staleness,
  });
});

export const layerCitations: Layer.Layer<Citations, never, Platform | RepoIdentity> = Layer.effect(Citations, make);
