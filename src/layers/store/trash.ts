import type { FileSystem } from "@effect/platform/FileSystem";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { codecs } from "../../schema/codec.js";
import { type FileUnreadable, type LockLost, newerFormat, type WriteFailed } from "../../schema/errors.js";
import { decodeLossily, salvage } from "../../schema/files.js";
import { withUniqueIds } from "../../schema/memory/ids.js";
import { limits, type TrashEntry } from "../../schema/memory.js";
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

export const emptyTrash: Trash = { entries: [] };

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

export const writeTrash = Effect.fnUntraced(function* (
  fs: FileSystem,
  lease: Lease,
  store: string,
  { entries, lastPurge, damagedBytes }: Trash,
): Effect.fn.Return<void, SideFileError> {
  if (damagedBytes !== undefined) yield* copyAside(fs, lease, trashOf(store), damagedBytes);
  yield* replaceFile(fs, lease, trashOf(store), (yield* codecs).trash.encode({ lastPurge, entries }));
});
