import { posix } from "node:path";
import * as Effect from "effect/Effect";
import type { LoadedNotes } from "../../schema/agents/loaded-notes.js";
import type { GitUnavailable } from "../../schema/errors.js";
import { notesOf, pathsOf } from "../../schema/memory/details.js";
import type { Memory } from "../../schema/memory/memory.js";
import { folderOfNotes } from "../../schema/proposals/notes-files.js";
import type { NotesSummary } from "./notes-summaries.js";

/** A notes file of the checkout. */
export interface OpenedNotes {
  /** From the root, with links resolved. */
  readonly file: string;
  readonly bytes: Uint8Array;
}

export interface NotesDisk {
  /** Undefined for a file that is missing, unreadable or outside the checkout. */
  readonly open: (file: string) => Effect.Effect<OpenedNotes | undefined, GitUnavailable>;
  readonly summarize: (bytes: Uint8Array) => Effect.Effect<NotesSummary, GitUnavailable>;
  readonly filesBeneath: (folder: string) => Effect.Effect<ReadonlyArray<string>, GitUnavailable>;
}

/** What an agent has from its own notes. */
export interface Loaded {
  /** Also the files that it would load if they were still there. */
  readonly files: Set<string>;
  readonly hashes: Set<string>;
}

const maxImports = 200;

/** The root, then each folder down to this one. */
const foldersDownTo = (folder: string): ReadonlyArray<string> => {
  const names = folder.split("/").filter((name) => name !== "" && name !== ".");
  return ["", ...names.map((_, at) => names.slice(0, at + 1).join("/"))];
};

/** The folders in which an agent works when these memories apply. Looking only there spares a search of the checkout. */
export const foldersOf = (memories: ReadonlyArray<Memory>): ReadonlyArray<string> => {
  const files = new Set(memories.flatMap((memory) => notesOf(memory)?.file ?? []));
  const globs = new Set(memories.flatMap(pathsOf));
  return [...[...files].map(folderOfNotes), ...[...globs].map((glob) => glob.replace(/[^/]*(?:[*?{!].*)?$/s, ""))];
};

/** Works out what an agent loads when it starts in `start` and works in `workedIn`. Both are paths from the root. */
export const findLoaded = Effect.fnUntraced(function* (
  disk: NotesDisk,
  { files, rules, maxBytes = Infinity }: LoadedNotes,
  start: string,
  workedIn: ReadonlyArray<string>,
) {
  const loaded: Loaded = { files: new Set(), hashes: new Set() };
  const hopsTaken = new Map<string, number>();
  let room = maxBytes;
  const load = ({ file, bytes }: OpenedNotes, hops: number): Effect.Effect<void, GitUnavailable> =>
    Effect.gen(function* () {
      if ((hopsTaken.get(file) ?? -1) >= hops) return;
      hopsTaken.set(file, hops);
      loaded.files.add(file);
      const { hashes, imports } = yield* disk.summarize(bytes.length <= room ? bytes : bytes.subarray(0, room));
      room = Math.max(0, room - bytes.length);
      for (const hash of hashes) loaded.hashes.add(hash);
      for (const path of hops > 0 ? imports.slice(0, maxImports) : []) {
        const imported = posix.join(posix.dirname(file), path);
        loaded.files.add(imported);
        const opened = yield* disk.open(imported);
        if (opened) yield* load(opened, hops - 1);
      }
    });

  const upward = foldersDownTo(start);
  const folders = {
    root: [""],
    start: upward.slice(-1),
    upward,
    anywhere: new Set([...upward, ...workedIn.flatMap(foldersDownTo)]),
  };
  for (const { names, where, importHops = 0 } of files) {
    for (const folder of folders[where]) {
      for (const file of names.map((name) => posix.join(folder, name))) {
        loaded.files.add(file);
        const opened = yield* disk.open(file);
        if (opened === undefined) continue;
        yield* load(opened, importHops);
        break;
      }
    }
  }
  for (const file of rules ? yield* disk.filesBeneath(rules.folder) : []) {
    const opened = rules && file.endsWith(rules.ending) ? yield* disk.open(file) : undefined;
    if (opened && rules?.triggers.includes((yield* disk.summarize(opened.bytes)).trigger)) yield* load(opened, 0);
  }
  return loaded;
});
