import { createHash } from "node:crypto";
import { basename, dirname, join } from "node:path";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { decodeLossily } from "../rules/encoding.js";
import { withOwnIds } from "../rules/ids.js";
import { salvage } from "../rules/lenient-json.js";
import { quotesAny, scrub } from "../rules/purge.js";
import { FileUnreadable, type LockLost, type WriteFailed } from "../schema/errors.js";
import { fieldsOf, itemsOf, parseJson } from "../schema/json.js";
import { isTrashEntry, limits, type Memory, type TrashEntry } from "../schema/memory.js";
import type { Lease } from "../services/FileLock.js";
import type { Files } from "../services/Files.js";
import { ifPresent, readBytes, writeFailed } from "./files.js";

// The files that a write to the store keeps in step with it: the trash, and copies of damaged files.

type CompanionError = FileUnreadable | WriteFailed | LockLost;

const trashVersion = 1;
const trashOf = (store: string): string => `${store}.trash`;

/** Named by content, so that the same damage is kept once. */
export const copyAside = (lease: Lease, path: string, bytes: Uint8Array): Effect.Effect<string, CompanionError> => {
  const copy = `${path}.damaged-${createHash("sha256").update(bytes).digest("hex").slice(0, 12)}`;
  return Effect.as(lease.replace(copy, bytes), copy);
};

export interface Trash {
  readonly entries: ReadonlyArray<TrashEntry>;
  /** Differs after each purge, so that a writer that was stopped can tell that there has been one. */
  readonly lastPurge?: unknown;
  readonly damagedBytes?: Uint8Array;
}

export const emptyTrash: Trash = { entries: [] };

/** Release 0.1.0 kept one operation's records under one id if they shared it. */
const withOwnEntries = (entries: ReadonlyArray<TrashEntry>): ReadonlyArray<TrashEntry> =>
  Object.values(Arr.groupBy(entries, ({ operation }) => `#${operation}`)).flatMap((removed) =>
    Arr.zipWith(removed, withOwnIds(removed.map(({ memory }) => memory)), (entry, memory) => ({ ...entry, memory })),
  );

export const readTrash = (fs: Files["Type"], store: string): Effect.Effect<Trash, FileUnreadable> =>
  Effect.gen(function* () {
    const path = trashOf(store);
    // Release 0.1.0 let the trash outgrow the limit.
    const bytes = yield* readBytes(fs, path, 3 * limits.fileBytes);
    if (bytes === undefined) return emptyTrash;
    const text = decodeLossily(bytes);
    const { version, entries, lastPurge } = fieldsOf(parseJson(text));
    if (typeof version === "number" && version > trashVersion) {
      return yield* new FileUnreadable({ path, reason: "a newer nanocoder-memory wrote it. Upgrade this one." });
    }
    const items = itemsOf(entries);
    return version === trashVersion && items.every(isTrashEntry)
      ? { entries: withOwnEntries(items), lastPurge }
      : { entries: salvage(text, isTrashEntry), damagedBytes: bytes };
  });

export const writeTrash = (
  lease: Lease,
  store: string,
  { entries, lastPurge, damagedBytes }: Trash,
): Effect.Effect<void, CompanionError> =>
  Effect.gen(function* () {
    if (damagedBytes !== undefined) yield* copyAside(lease, trashOf(store), damagedBytes);
    yield* lease.replace(trashOf(store), JSON.stringify({ version: trashVersion, lastPurge, entries }, null, 2));
  });

/** Takes purged text out of damaged copies, proposal lists and the inbox. */
export const purgeCompanions = (
  fs: Files["Type"],
  lease: Lease,
  store: string,
  purged: ReadonlyArray<Memory> | "everything",
): Effect.Effect<void, CompanionError> =>
  Effect.gen(function* () {
    const names = yield* Effect.mapError(fs.readDirectory(dirname(store)), writeFailed(store));
    const holdsText = /\.(?:damaged-\w+|proposals(?:-\w+)?|inbox)$/;
    for (const name of names.filter((name) => name.startsWith(`${basename(store)}.`) && holdsText.test(name))) {
      const path = join(dirname(store), name);
      const remove = Effect.zipRight(lease.confirm, Effect.mapError(ifPresent(fs.remove(path)), writeFailed(path)));
      if (purged === "everything") yield* remove;
      else {
        const bytes = yield* Effect.orElseSucceed(readBytes(fs, path), () => undefined);
        const text = decodeLossily(bytes ?? new Uint8Array());
        const scrubbed = name.includes(".proposals") ? text : scrub(text, purged);
        // A list is numbered and its evidence quotes neighbouring sentences, so it goes as a whole. So does a file
        // that cannot be searched.
        if (bytes === undefined || (name.includes(".proposals") && quotesAny(text, purged))) yield* remove;
        else if (scrubbed !== text) yield* lease.replace(path, scrubbed);
      }
    }
  });
