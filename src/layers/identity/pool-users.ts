import * as Effect from "effect/Effect";
import { codecs } from "../../schema/codec.js";
import type { Files } from "../../services/Platform.js";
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
const keptUses = 50;

const decode = (text: string): Effect.Effect<PoolUsers> =>
  Effect.map(codecs, ({ poolUsers }) => {
    const { remote = "", checkouts = [], marks = {} } = poolUsers.decode(text) ?? {};
    return { remote, uses: checkouts.map((path) => ({ path, folder: "", history: "", ...marks[path] })) };
  });

export const readPoolUsers = (fs: Files["Type"], pool: string): Effect.Effect<PoolUsers> =>
  Effect.flatMap(readTextOrEmpty(fs, pool + suffix), decode);

/** Only a hint, so a failure is of no account, and anything but a plain file in its place is left alone. */
export const addUse = (fs: Files["Type"], pool: string, remote: string, use: Use): Effect.Effect<void> =>
  Effect.gen(function* () {
    const path = pool + suffix;
    if (yield* Effect.isSuccess(fs.readLink(path))) return;
    // Fails on a FIFO, where the write would wait for ever.
    const before = yield* readText(fs, path);
    const others = (yield* decode(before)).uses.filter((other) => other.path !== use.path);
    const uses = [...others, use].slice(-keptUses);
    const marks = Object.fromEntries(uses.map(({ path, ...marks }) => [path, marks]));
    const after = (yield* codecs).poolUsers.encode({ remote, checkouts: uses.map(({ path }) => path), marks });
    if (after !== before) yield* fs.writeFileString(path, after, { mode: 0o600 });
  }).pipe(Effect.ignore);
