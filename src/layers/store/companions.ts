import { basename, dirname, join } from "node:path";
import type { FileSystem } from "@effect/platform/FileSystem";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { codecs, type TypeOf } from "../../schema/codec.js";
import { type FileUnreadable, type LockLost, newerFormat, type WriteFailed } from "../../schema/errors.js";
import { withUniqueIds } from "../../schema/memory/ids.js";
import { limits, type Memory, type TrashEntry } from "../../schema/memory/memory.js";
import type * as stored from "../../schema/stored.js";
import { decodeLossily } from "../../schema/text/encoding.js";
import { hashOf } from "../../schema/text/hash.js";
import { fieldsOf, parseJson } from "../../schema/text/json.js";
import { salvage } from "../../schema/text/lenient-json.js";
import type { Lease } from "../../services/FileLock.js";
import { replaceFile } from "../platform/atomic-file.js";
import { ifPresent, readBytes, writeFailed } from "../platform/files.js";
import { logOf, purgedLog } from "../recall/use-log.js";
import { quotesAny, scrub } from "./purge.js";

const trashOf = (store: string): string => `${store}.trash`;

export interface Trash extends TypeOf<typeof stored.trash> {
  readonly damagedBytes?: Uint8Array;
}

export const emptyTrash: Trash = { entries: [] };

/** Release 0.1.0 could trash several memories with the same id in one operation. Each gets its own id here. */
const withUniqueEntryIds = (entries: ReadonlyArray<TrashEntry>): ReadonlyArray<TrashEntry> =>
  Object.values(Arr.groupBy(entries, ({ operation }) => `#${operation}`)).flatMap((removed) =>
    Arr.zipWith(removed, withUniqueIds(removed.map(({ memory }) => memory)), (entry, memory) => ({ ...entry, memory })),
  );

export const readTrash = (fs: FileSystem, store: string): Effect.Effect<Trash, FileUnreadable> =>
  Effect.gen(function* () {
    const path = trashOf(store);
    // Release 0.1.0 let the trash outgrow the limit.
    const bytes = yield* readBytes(fs, path, 3 * limits.fileBytes);
    if (bytes === undefined) return emptyTrash;
    const text = decodeLossily(bytes);
    const { trash, trashEntry } = yield* codecs;
    const whole = trash.decode(text);
    if (whole) return { ...whole, entries: withUniqueEntryIds(whole.entries) };
    return Number(fieldsOf(parseJson(text)).version) > 1
      ? yield* newerFormat(path)
      : { entries: salvage(text, trashEntry.is), damagedBytes: bytes };
  });

// The files that a write to the store keeps in step with it: the trash, and copies of damaged files.

type CompanionError = FileUnreadable | WriteFailed | LockLost;

/** Backs up a damaged file. The copy is named by its hash, so the same damage is kept once. */
export const copyAside = (
  fs: FileSystem,
  lease: Lease,
  path: string,
  bytes: Uint8Array,
): Effect.Effect<string, CompanionError> => {
  const copy = `${path}.damaged-${hashOf(bytes, 12)}`;
  return Effect.as(replaceFile(fs, lease, copy, bytes), copy);
};

export const writeTrash = (
  fs: FileSystem,
  lease: Lease,
  store: string,
  { entries, lastPurge, damagedBytes }: Trash,
): Effect.Effect<void, CompanionError> =>
  Effect.gen(function* () {
    if (damagedBytes !== undefined) yield* copyAside(fs, lease, trashOf(store), damagedBytes);
    yield* replaceFile(fs, lease, trashOf(store), (yield* codecs).trash.encode({ lastPurge, entries }));
  });

/** Takes purged text out of damaged copies, proposal lists, the inbox, the log and the parsed Markdown. */
export const purgeCompanions = (
  fs: FileSystem,
  lease: Lease,
  store: string,
  purged: ReadonlyArray<Memory> | "everything",
): Effect.Effect<void, CompanionError> =>
  Effect.gen(function* () {
    const names = yield* Effect.mapError(fs.readDirectory(dirname(store)), writeFailed(store));
    const holdsText = /\.(?:damaged-\w+|proposals(?:-\w+)?|inbox|log|parsed)$/;
    for (const name of names.filter((name) => name.startsWith(`${basename(store)}.`) && holdsText.test(name))) {
      const path = join(dirname(store), name);
      const remove = Effect.zipRight(lease.confirm, Effect.mapError(ifPresent(fs.remove(path)), writeFailed(path)));
      if (purged === "everything" || name.endsWith(".parsed")) yield* remove;
      else {
        const bytes = yield* Effect.orElseSucceed(readBytes(fs, path), () => undefined);
        const text = decodeLossily(bytes ?? new Uint8Array());
        const scrubbed =
          path === logOf(store)
            ? yield* purgedLog(text, purged)
            : name.includes(".proposals")
              ? text
              : scrub(text, purged);
        // A proposal list is removed whole, because it is numbered and its evidence quotes nearby sentences.
        // So is an unreadable file, which cannot be searched.
        if (bytes === undefined || (name.includes(".proposals") && quotesAny(text, purged))) yield* remove;
        else if (scrubbed !== text) yield* replaceFile(fs, lease, path, scrubbed);
      }
    }
  });
