import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type * as Option from "effect/Option";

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
