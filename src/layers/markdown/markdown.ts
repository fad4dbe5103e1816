import { join, resolve } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { Recipient } from "../../schema/agents.js";
import { FileUnreadable } from "../../schema/errors.js";
import { textOfFile } from "../../schema/files.js";
import { importedLineOf } from "../../schema/memory/copies.js";
import { notesFilesOf, notesOf } from "../../schema/memory/details.js";
import {
  chatExportReason,
  folderOfNotes,
  hasNotesName,
  isChatExport,
  isInTeamFolder,
  oldTeamFile,
  teamFolder,
} from "../../schema/memory/markdown.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { limits, type Memory } from "../../schema/memory.js";
import type { MarkdownMemories } from "../../schema/outcomes.js";
import type { NotesFile } from "../../schema/proposals.js";
import { type Loaded, Markdown } from "../../services/Markdown.js";
import { Machine, type Platform } from "../../services/Platform.js";
import { RepoIdentity, rootOf } from "../../services/RepoIdentity.js";
import { sparseHashOf } from "../identity/missing-files.js";
import { filesBeneath, pathInside, pathWithin } from "../identity/project-files.js";
import { readBytes, unreadable } from "../platform/files.js";
import { makeWatcher, openInCheckout, type Watcher } from "./checkout-files.js";
import { notesAmong, readMarkdown } from "./find.js";
import { findLoaded } from "./loaded.js";
import { loadParser, makeParsedFiles } from "./parsed-files.js";

const maxCached = 100;

const fingerprint = ({ memories, files, problems, unread }: MarkdownMemories): string =>
  JSON.stringify([[...files], problems, unread, memories.map(({ timestamp, paths }) => [timestamp, paths])]);

const make = Effect.gen(function* () {
  const context = yield* Effect.context<Platform | RepoIdentity>();
  const fs = yield* FileSystem;
  const { git, cwd, configDirectory } = yield* Machine;
  const identity = yield* RepoIdentity;
  const { parse, save } = yield* makeParsedFiles;

  /** Gives a function that reads again only when a file that it looked at has changed. */
  const cachedWhileUnchanged = <A>(isSame: (a: A, b: A) => boolean = () => false) => {
    const cache = new Map<string, { readonly watcher: Watcher; readonly value: A }>();
    return Effect.fnUntraced(function* (key: string, read: (watcher: Watcher) => Effect.Effect<A>) {
      const known = cache.get(key);
      if (known && (yield* known.watcher.isUnchanged)) return known.value;
      const watcher = yield* Effect.provide(makeWatcher, context);
      const fresh = yield* read(watcher);
      const value = known && isSame(known.value, fresh) ? known.value : fresh;
      if (cache.size > maxCached) cache.clear();
      cache.set(key, { watcher, value });
      yield* save;
      return value;
    });
  };
  // Git rewrites its index often. If the memories are the same, the same array lets the ranker skip indexing them again.
  const cachedMemories = cachedWhileUnchanged<MarkdownMemories>((a, b) => fingerprint(a) === fingerprint(b));
  const cachedLoaded = cachedWhileUnchanged<Loaded>();

  const inCheckout = (watcher: Watcher, root: string, mayLinkTo: (target: string) => boolean) => ({
    open: (file: string) => Effect.provide(openInCheckout(watcher, root, file, mayLinkTo), context),
    parse,
  });

  const readTeam = (root: string, withNotes: boolean): Effect.Effect<MarkdownMemories> =>
    cachedMemories(
      `${withNotes} ${root}`,
      Effect.fnUntraced(function* (watcher) {
        const ours = (yield* watcher.list(join(root, teamFolder))).map((name) => `${teamFolder}/${name}`);
        const tracked = withNotes ? yield* watcher.tracked(root) : new Set<string>();
        const folder = inCheckout(watcher, root, (target) => tracked.has(target) || isInTeamFolder(target));
        const wanted = [...[...ours, oldTeamFile].map((file) => ({ file })), ...notesAmong(tracked)];
        return yield* readMarkdown({ ...folder, importable: new Set([...tracked, ...ours]) }, wanted, "team");
      }),
    );

  const readGlobal = cachedMemories(
    "global",
    Effect.fnUntraced(function* ({ list, open }) {
      const folder = join(configDirectory, "memory");
      const wanted = (yield* list(folder)).map((name) => ({ file: join(folder, name) }));
      return yield* readMarkdown({ open, parse, importable: new Set() }, wanted, "global");
    }),
  );

  const loadedBy = ({ notes, startedIn }: Recipient, root: string, filesRead: ReadonlyArray<string>) =>
    cachedLoaded(
      JSON.stringify([notes, startedIn, root, filesRead]),
      Effect.fnUntraced(function* (watcher) {
        const { folder = "", ending = "" } = notes.rules ?? {};
        const names = notes.rules ? yield* watcher.list(join(root, folder)) : [];
        const ruleFiles = names.filter((name) => name.endsWith(ending)).map((name) => `${folder}/${name}`);
        const [start = ""] = yield* pathWithin(fs, root, resolve(cwd, startedIn));
        return yield* findLoaded(inCheckout(watcher, root, hasNotesName), notes, ruleFiles, start, filesRead);
      }),
    );

  const staleCopies = Effect.fnUntraced(function* (root: string, memories: ReadonlyArray<Memory>) {
    // A global memory's notes may be another repository's.
    const copies = memories.filter((memory) => notesOf(memory) && poolKindOf(memory) !== "global");
    const { open } = inCheckout(yield* Effect.provide(makeWatcher, context), root, hasNotesName);
    const hashes = new Map<string, ReadonlySet<string>>();
    for (const file of new Set(copies.flatMap(notesFilesOf))) {
      const opened = yield* Effect.orElseSucceed(open(file), () => undefined);
      // A file that a sparse checkout leaves out cannot be checked.
      if (opened === undefined && (yield* sparseHashOf(git, root, file))) continue;
      const parsed = opened && (yield* parse(opened.bytes, { file, folder: folderOfNotes(file) }));
      const parts = parsed ? [parsed, ...parsed.memories] : [];
      hashes.set(file, new Set(parts.flatMap(({ oldHashes }) => oldHashes.split(" "))));
    }
    yield* save;
    return copies.filter((copy) =>
      notesFilesOf(copy).some((file) => hashes.get(file)?.has(importedLineOf(copy) ?? "") === false),
    );
  });

  /** A file that was only found in a folder must lie in that folder, wherever its links lead. */
  const readNotesFile = Effect.fnUntraced(function* (path: string, within?: string) {
    const real = yield* Effect.mapError(fs.realPath(path), unreadable(path));
    const reason = "it is a link to another place. Name it with --from to read it.";
    if (within !== undefined && !(pathInside(within, real) && hasNotesName(real)))
      return yield* new FileUnreadable({ path, reason });
    const text = yield* textOfFile(path, (yield* readBytes(fs, path, limits.notesBytes)) ?? new Uint8Array());
    if (isChatExport(text)) return yield* new FileUnreadable({ path, reason: chatExportReason });
    const file = pathInside(yield* rootOf(identity), real);
    return { name: file ?? path, file, folder: folderOfNotes(file ?? ""), text } satisfies NotesFile;
  });

  const readAt = Effect.fn("Markdown.readAt")(function* (named: string) {
    const path = resolve(cwd, named);
    if (named === "-" || (yield* Effect.isFailure(fs.readDirectory(path))))
      return hasNotesName(named) ? { files: [yield* readNotesFile(path)], warnings: [] } : undefined;
    const within = yield* Effect.mapError(fs.realPath(path), unreadable(path));
    const names = (yield* filesBeneath(fs, path)).filter(hasNotesName).sort();
    const [failures, files] = yield* Effect.partition(names, (name) => readNotesFile(join(within, name), within));
    return { files, warnings: failures.map(({ message }) => message) };
  });

  return Markdown.of({
    readTeam: (root) => readTeam(root, true),
    readTeamFolder: (root) => readTeam(root, false),
    readGlobal,
    loadedBy,
    staleCopies,
    readAt,
    format: (memories) =>
      Effect.map(loadParser, ({ toMarkdownFile }) => toMarkdownFile(memories.map((memory) => ({ memory })))),
    parseOldFile: (text) =>
      Effect.map(loadParser, ({ readOldFile }) => {
        const { memories, problems, hasHeader } = readOldFile(text);
        const found = memories.map(({ memory: { line, ...memory }, extra }) => ({ ...extra, ...memory }));
        return hasHeader || found.length > problems.length ? { memories: found, problems } : undefined;
      }),
  });
});

export const layerMarkdown: Layer.Layer<Markdown, never, Platform | RepoIdentity> = Layer.effect(Markdown, make);
