import type { FileSystem } from "@effect/platform/FileSystem";
import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type * as Option from "effect/Option";
import type { GitUnavailable } from "../schema/errors.js";

export interface FileFailure {
  /** The system's error, with its `code`. */
  readonly cause?: unknown;
  readonly description?: string | undefined;
}

type Call<A> = Effect.Effect<A, FileFailure>;

/**
 * The part of `FileSystem` that everything but the lock needs. Hosts supply `FileSystem` itself. A process that only
 * recalls and exits supplies something lighter, because loading `FileSystem` takes as long as starting Node.
 */
export class Files extends Context.Tag("nanocoder-memory/Files")<
  Files,
  {
    readonly stat: (path: string) => Call<{
      readonly type: string;
      readonly size: bigint;
      readonly mode: number;
      readonly mtime: Option.Option<Date>;
    }>;
    readonly readFile: (path: string) => Call<Uint8Array>;
    readonly readDirectory: (path: string) => Call<ReadonlyArray<string>>;
    readonly readLink: (path: string) => Call<string>;
    readonly realPath: (path: string) => Call<string>;
    readonly writeFileString: (
      path: string,
      data: string,
      options: { readonly mode: number; readonly flag?: "a" },
    ) => Call<void>;
    readonly makeDirectory: (path: string, options: { readonly recursive: true; readonly mode?: number }) => Call<void>;
    readonly chmod: (path: string, mode: number) => Call<void>;
    readonly remove: (path: string, options?: { readonly force: true }) => Call<void>;
  }
>() {}

export interface GitResult {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs git. */
export class Git extends Context.Tag("nanocoder-memory/Git")<
  Git,
  {
    /** Fails only when git cannot be started. */
    readonly run: (directory: string, ...args: ReadonlyArray<string>) => Effect.Effect<GitResult, GitUnavailable>;
  }
>() {}

/** Where this host works, and where Nanocoder and the other agents keep their files. */
export interface Workspace {
  readonly cwd: string;
  readonly home: string;
  readonly dataDirectory: string;
  readonly memoryDirectory: string;
  readonly configDirectory: string;
  /** An environment variable, unless it is empty. */
  readonly variable: (name: string) => Effect.Effect<string | undefined>;
}

/** The `stamp` of a path at which there is nothing. */
export const missingStamp = "missing";

export interface OperatingSystem {
  readonly platform: string;
  readonly pid: number;
  /** The same for processes that can see each other's pids. */
  readonly pidSpace: string;
  readonly home: string;
  readonly isAlive: (pid: number) => Effect.Effect<boolean>;
  /** Differs after any change to the file. Undefined when that cannot be promised, so the file must be read. */
  readonly stamp: (path: string) => Effect.Effect<string | undefined>;
}

/** What the layers need from the outside world, besides files and git. */
export class Machine extends Context.Tag("nanocoder-memory/Machine")<Machine, OperatingSystem & Workspace>() {}

/** The outside world. Tests swap this, and run the same code above it. */
export type Platform = FileSystem | Files | Git | Machine;
