import { randomUUID } from "node:crypto";
import type { FileSystem } from "@effect/platform/FileSystem";
import * as Arr from "effect/Array";
import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import { codecs } from "../../schema/codec.js";
import { type FileUnreadable, type LockLost, newerFormat, type WriteFailed } from "../../schema/errors.js";
import { decodeLossily, salvage } from "../../schema/files.js";
import { addToTrash, isTeamBackup, withoutRestored } from "../../schema/memory/changes.js";
import { withUniqueIds } from "../../schema/memory/ids.js";
import { sharesIdOrText } from "../../schema/memory/pools.js";
import { type Change, limits, type Memory, type TrashEntry } from "../../schema/memory.js";
import type * as stored from "../../schema/stored.js";
import type { TypeOf } from "../../schema/stored.js";
import { hashOf } from "../../schema/text/hash.js";
import { fieldsOf, parseJson } from "../../schema/text/json.js";
import type { Lease } from "../../services/FileLock.js";
import { replaceFile } from "../platform/atomic-file.js";
import { readBytes } from "../platform/files.js";

const trashOf = (store: string): string => `${store}.trash`;

export interface Trash extends TypeOf<typeof stored.trash> {
  readonly damagedBytes?: Uint8Array;
}

const emptyTrash: Trash = { entries: [] };

/** Release 0.1.0 could trash several memories with the same id in one operation. Each gets its own id here. */
const withUniqueEntryIds = (entries: ReadonlyArray<TrashEntry>): ReadonlyArray<TrashEntry> =>
  Object.values(Arr.groupBy(entries, ({ operation }) => `#${operation}`)).flatMap((removed) =>
    Arr.zipWith(removed, withUniqueIds(removed.map(({ memory }) => memory)), (entry, memory) => ({ ...entry, memory })),
  );

export const readTrash = Effect.fnUntraced(function* (
  fs: FileSystem,
  store: string,
): Effect.fn.Return<Trash, FileUnreadable> {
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

export const readTrashOrEmpty = (fs: FileSystem, store: string): Effect.Effect<Trash> =>
  Effect.orElseSucceed(readTrash(fs, store), () => emptyTrash);

export type SideFileError = FileUnreadable | WriteFailed | LockLost;

/** Backs up a damaged file. The copy is named by its hash, so the same damage is kept once. */
export const copyAside = (
  fs: FileSystem,
  lease: Lease,
  path: string,
  bytes: Uint8Array,
): Effect.Effect<string, SideFileError> => {
  const copy = `${path}.damaged-${hashOf(bytes, 12)}`;
  return Effect.as(replaceFile(fs, lease, copy, bytes), copy);
};

interface TrashUpdate {
  /** The store's memories before the change. */
  readonly live: ReadonlyArray<Memory>;
  readonly displaced: ReadonlyArray<Omit<TrashEntry, "deletedAt" | "operation">>;
  readonly purge: NonNullable<Change["purge"]>;
}

/** Adds what a change displaced, and takes out what it purged. Gives the number of older memories that no longer fit. */
export const updateTrash = Effect.fnUntraced(function* (
  fs: FileSystem,
  lease: Lease,
  store: string,
  { live, displaced, purge }: TrashUpdate,
): Effect.fn.Return<number, SideFileError> {
  const write = (trash: Trash) =>
    Effect.flatMap(codecs, (codec) => replaceFile(fs, lease, trashOf(store), codec.trash.encode(trash)));
  if (purge === "everything") return yield* Effect.as(write({ lastPurge: randomUUID(), entries: [] }), 0);
  if (purge.length === 0 && displaced.length === 0) return 0;

  const { entries, lastPurge, damagedBytes } = yield* readTrash(fs, store);
  const stamp = { deletedAt: DateTime.formatIso(yield* DateTime.now), operation: randomUUID() };
  const earlier = withoutRestored(entries, live);
  const added = displaced.map((entry) => ({ ...entry, ...stamp }));
  const kept = addToTrash(earlier, added);
  const isPurged = sharesIdOrText(purge);
  if (damagedBytes !== undefined) yield* copyAside(fs, lease, trashOf(store), damagedBytes);
  yield* purge.length === 0
    ? write({ lastPurge, entries: kept })
    : write({ lastPurge: randomUUID(), entries: kept.filter(({ memory }) => !isPurged(memory)) });
  const fits = new Set(kept);
  return earlier.filter((entry) => !fits.has(entry) && !isTeamBackup(entry)).length;
});
