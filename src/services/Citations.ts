import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { GitUnavailable } from "../schema/errors.js";
import type { DeadGlob } from "../schema/memory/globs.js";
import type { Citation, Memory, Staleness } from "../schema/memory.js";

/** "any path" need not exist. */
export type PathKinds = "any path" | "files" | "folders too";

/** Relates memories to the files of the checkout. */
export class Citations extends Context.Tag("nanocoder-memory/Citations")<
  Citations,
  {
    /** Hashes the files that a text names. Of several files with one name it takes a `preferred` one, or else the nearest. */
    readonly cite: (
      content: string,
      preferred?: ReadonlyArray<string>,
    ) => Effect.Effect<Citation | undefined, GitUnavailable>;
    /** `cite` for many texts, asking git only once. */
    readonly citeEach: (
      contents: ReadonlyArray<string>,
    ) => Effect.Effect<ReadonlyArray<Citation | undefined>, GitUnavailable>;
    /** How the cited files differ from when the memory was saved. Starts git only for one that is missing. */
    readonly staleness: (memory: Memory, root?: string) => Effect.Effect<Staleness | undefined, GitUnavailable>;
    /** The globs that match no file of the project, and no path that git ignores. One that excludes need match nothing. */
    readonly deadGlobs: (globs: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<string>, GitUnavailable>;
    /** The same, each with what became of its files. */
    readonly traceDeadGlobs: (globs: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<DeadGlob>, GitUnavailable>;
    /** Gives a test of whether a glob matches any file of the checkout. */
    readonly matchesFile: Effect.Effect<(glob: string) => boolean, GitUnavailable>;
    /** The root of this project's worktree that holds a path. */
    readonly checkoutOf: (path: string, cwd?: string) => Effect.Effect<string | undefined, GitUnavailable>;
    /** The root of another repository that holds a path, if it has memories or lies beneath a project that is a plain folder. */
    readonly otherRepositoryAt: (path: string, cwd?: string) => Effect.Effect<string | undefined, GitUnavailable>;
    /** The names with a "[" in the folders that lead to these files, which tell a glob's `[id]` from a class. */
    readonly bracketedNames: (
      root: string,
      files: ReadonlyArray<string>,
    ) => Effect.Effect<ReadonlyArray<string>, GitUnavailable>;
    /** A glob that starts with the checkout's whole path, by any spelling, as one from the root. Any other stays as it is. */
    readonly globFromRoot: (glob: string) => Effect.Effect<string, GitUnavailable>;
    /**
     * A path from the checkout's root: where its links lead, and as it was spelled if that differs. None for a path
     * outside the checkout, or of a kind that is not accepted. A folder ends in "/".
     */
    readonly locate: (
      path: string,
      from: { readonly root: string; readonly cwd?: string | undefined; readonly accepts: PathKinds },
    ) => Effect.Effect<ReadonlyArray<string>>;
  }
>() {}
