import type { FileSystem } from "@effect/platform/FileSystem";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { codecs, type TypeOf } from "../../schema/codec.js";
import { type FileUnreadable, newerFormat } from "../../schema/errors.js";
import { withUniqueIds } from "../../schema/memory/ids.js";
import { limits, type TrashEntry } from "../../schema/memory/memory.js";
import type * as stored from "../../schema/stored.js";
import { decodeLossily } from "../../schema/text/encoding.js";
import { fieldsOf, parseJson } from "../../schema/text/json.js";
import { salvage } from "../../schema/text/lenient-json.js";
import { readBytes } from "../platform/files.js";

export const trashOf = (store: string): string => `${store}.trash`;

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
