import type { FileSystem } from "@effect/platform/FileSystem";
import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { GitUnavailable } from "../schema/errors.js";

export interface FileFailure {
  /** The system's error, with its `code`. */
  readonly cause?: unknown;
  readonly description?: string | undefined;
}

export interface GitResult {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
}

export interface Git {
  /** Fails only when git cannot be started. */
  readonly run: (directory: string, ...args: ReadonlyArray<string>) => Effect.Effect<GitResult, GitUnavailable>;
}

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
  readonly git: Git;
  readonly isAlive: (pid: number) => Effect.Effect<boolean>;
  /** Differs after any change to the file. Undefined when that cannot be promised, so the file must be read. */
  readonly stamp: (path: string) => Effect.Effect<string | undefined>;
}

/** What the layers need from the outside world, besides files. */
export class Machine extends Context.Tag("nanocoder-memory/Machine")<Machine, OperatingSystem & Workspace>() {}

/** The outside world. Tests swap this, and run the same code above it. */
export type Platform = FileSystem | Machine;
