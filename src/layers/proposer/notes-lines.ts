import { join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import type { Recipient } from "../../schema/agents/loaded-notes.js";
import { notesFilesOf, notesOf } from "../../schema/memory/details.js";
import { limits, type Memory } from "../../schema/memory/memory.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { statementHash } from "../../schema/proposals/notes-files.js";
import { ForAgent, type Notes } from "../../services/Notes.js";
import { Files, Git, Machine, missingStamp } from "../../services/Platform.js";
import { checkoutRoot, RepoIdentity } from "../../services/RepoIdentity.js";
import { sparseHashOf } from "../identity/missing-files.js";
import { filesBeneath, pathWithin } from "../identity/project-files.js";
import { cachedReader } from "../platform/files.js";
import { findLoaded, foldersOf, type NotesDisk } from "./loaded-notes.js";
import { makeSummarizer } from "./notes-summaries.js";

/** The half of `Notes` that recall uses: whether a memory's line still stands, and whether an agent loads it. */
export const makeNotesLines: Effect.Effect<
  Pick<Notes["Type"], "stale" | "notToSend" | "filesLoaded">,
  never,
  Files | Git | Machine | RepoIdentity
> = Effect.gen(function* () {
  const fs = yield* Files;
  const git = yield* Git;
  const { stamp, cwd } = yield* Machine;
  const identity = yield* RepoIdentity;
  const read = yield* cachedReader((bytes) => bytes, limits.notesBytes);
  const disk: NotesDisk = {
    summarize: yield* makeSummarizer,
    open: Effect.fnUntraced(function* (name) {
      const root = yield* checkoutRoot(identity);
      const path = join(root, name);
      if ((yield* stamp(path)) === missingStamp) return undefined;
      const real = yield* Effect.orElseSucceed(fs.realPath(path), () => undefined);
      const file = real && (yield* pathWithin(fs, root, real, false));
      const bytes = file ? yield* Effect.orElseSucceed(read(path), () => undefined) : undefined;
      return file && bytes ? { file, bytes } : undefined;
    }),
    filesBeneath: (folder) =>
      Effect.flatMap(checkoutRoot(identity), (root) =>
        Effect.map(filesBeneath(fs, join(root, folder)), (names) => names.map((name) => `${folder}/${name}`)),
      ),
  };

  /** Undefined for a file that a sparse checkout leaves out, whose lines cannot be checked. */
  const hashesIn = Effect.fnUntraced(function* (file: string) {
    const opened = yield* disk.open(file);
    if (opened) return (yield* disk.summarize(opened.bytes)).hashes;
    return (yield* sparseHashOf(git, yield* checkoutRoot(identity), file)) === undefined
      ? new Set<string>()
      : undefined;
  });

  const stale = Effect.fnUntraced(function* (memories: ReadonlyArray<Memory>) {
    // A global memory's notes may be another repository's.
    const fromHere = memories.filter((memory) => notesOf(memory) && poolKindOf(memory) !== "global");
    const hashes = new Map<string, ReadonlySet<string> | undefined>();
    for (const file of new Set(fromHere.flatMap(notesFilesOf))) hashes.set(file, yield* hashesIn(file));
    return fromHere.filter((memory) => {
      const { line = "", context = line } = notesOf(memory) ?? {};
      return notesFilesOf(memory).some((file) => hashes.get(file)?.has(context) === false);
    });
  });

  const loadedBy = Effect.fnUntraced(function* ({ notes, startedIn }: Recipient, folders: ReadonlyArray<string>) {
    const start = yield* pathWithin(fs, yield* checkoutRoot(identity), resolve(cwd, startedIn), false);
    return yield* findLoaded(disk, notes, start ?? "", folders);
  });

  return {
    stale,
    filesLoaded: (recipient, folders) => Effect.map(loadedBy(recipient, folders), ({ files }) => files),
    notToSend: Effect.fnUntraced(function* (memories) {
      const recipient = yield* ForAgent;
      const fromNotes = recipient ? memories.filter(notesOf) : [];
      const isBuiltIn = (memory: Memory): boolean =>
        recipient?.hasProjectPool === true && poolKindOf(memory) === "project";
      if (recipient === undefined || fromNotes.length === 0) return isBuiltIn;
      const { files, hashes } = yield* loadedBy(recipient, foldersOf(fromNotes));
      // The agent reads the new line itself, and the old one would contradict it.
      const changed = new Set(
        yield* stale(fromNotes.filter((memory) => notesFilesOf(memory).some((file) => files.has(file)))),
      );
      return (memory) => {
        const source = notesOf(memory);
        if (isBuiltIn(memory) || changed.has(memory)) return true;
        return source !== undefined && (hashes.has(source.line) || hashes.has(statementHash(memory.content)));
      };
    }),
  };
});
