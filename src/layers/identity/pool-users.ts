import type { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import { codecs } from "../../schema/codec.js";
import { readText, readTextOrEmpty } from "../platform/files.js";
import type { FolderHashes } from "./checkout.js";

export interface Use extends FolderHashes {
  readonly path: string;
}

/** Who has written to a pool. Version 1 has only the paths. */
export interface PoolUsers {
  /** The origin's host and path, or "". */
  readonly remote: string;
  readonly uses: ReadonlyArray<Use>;
}

const suffix = ".checkouts";
const maxUses = 50;

const decode = (text: string): Effect.Effect<PoolUsers> =>
  Effect.map(codecs, ({ poolUsers }) => {
    const { remote = "", checkouts = [], marks = {} } = poolUsers.decode(text) ?? {};
    return { remote, uses: checkouts.map((path) => ({ path, folder: "", history: "", ...marks[path] })) };
  });

export const readPoolUsers = (fs: FileSystem, pool: string): Effect.Effect<PoolUsers> =>
  Effect.flatMap(readTextOrEmpty(fs, pool + suffix), decode);

/**
 * Records that a checkout wrote to a pool. It is only a hint, so failures are ignored and non-regular files left alone.
 */
export const addUse = (fs: FileSystem, pool: string, remote: string, use: Use): Effect.Effect<void> =>
  Effect.gen(function* () {
    const path = pool + suffix;
    if (yield* Effect.isSuccess(fs.readLink(path))) return;
    // Reading first fails on a FIFO, where the write would block for ever.
    const before = yield* readText(fs, path);
    const others = (yield* decode(before)).uses.filter((other) => other.path !== use.path);
    const uses = [...others, use].slice(-maxUses);
    const marks = Object.fromEntries(uses.map(({ path, ...marks }) => [path, marks]));
    const after = (yield* codecs).poolUsers.encode({ remote, checkouts: uses.map(({ path }) => path), marks });
    if (after !== before) yield* fs.writeFileString(path, after, { mode: 0o600 });
  }).pipe(Effect.ignore);
