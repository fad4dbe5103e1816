import { posix } from "node:path";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { FileUnreadable } from "../../schema/errors.js";
import { pathsOf } from "../../schema/memory/details.js";
import {
  folderOfNotes,
  hasNotesName,
  isAgentNotes,
  isInTeamFolder,
  isScoped,
  leftOut,
} from "../../schema/memory/markdown.js";
import { limits, type Memory, markdownSource } from "../../schema/memory.js";
import type { MarkdownMemories, ProblemInFile } from "../../schema/outcomes.js";
import type { Placement } from "./parse.js";
import type { ParsedFiles } from "./parsed-files.js";

// Finds the files that hold a pool's Markdown, and reads them into memories.

export interface OpenedFile {
  /** With links resolved. */
  readonly realPath: string;
  readonly bytes: Uint8Array;
  readonly time: string;
}

/** A folder of Markdown. Paths are relative to it, with forward slashes. */
export interface MarkdownFolder {
  /** Undefined for a file that is not there. */
  readonly open: (file: string) => Effect.Effect<OpenedFile | undefined, FileUnreadable>;
  readonly parse: ParsedFiles["parse"];
  /** The files that an import may name. */
  readonly importable: ReadonlySet<string>;
}

/** A file to read. A notes file that is nested or has globs is scoped, and so is what it imports. */
export interface FileToRead extends Placement {
  readonly isScoped?: boolean;
}

export const maxImports = 200;

/** Each file by its own path, and the Markdown beneath each folder by that folder's. */
const byPath = (files: ReadonlySet<string>): ReadonlyMap<string, ReadonlyArray<string>> => {
  const index = new Map<string, Array<string>>();
  for (const file of files) {
    index.set(file, [file]);
    if (!hasNotesName(file)) continue;
    for (let folder = posix.dirname(file); folder !== "."; folder = posix.dirname(folder))
      if (!index.get(folder)?.push(file)) index.set(folder, [file]);
  }
  return index;
};

/** Reads the files and all that they import. */
export const readMarkdown = Effect.fnUntraced(function* (
  { open, parse, importable }: MarkdownFolder,
  first: ReadonlyArray<FileToRead>,
  kind: "team" | "global",
): Effect.fn.Return<MarkdownMemories> {
  const memories = new Map<string, Memory>();
  const files = new Map<string, string>();
  const problems = new Map<string, ReadonlyArray<ProblemInFile>>();
  const links: Array<readonly [from: string, path: string]> = [];
  const done = new Set<string>();
  const fileProblem = (file: string, message: string): ProblemInFile => ({ ...leftOut(0, message), file });

  /** A file that is read for two scopes gives each memory once, for both. */
  const add = (memory: Memory): void => {
    const known = memories.get(memory.id);
    if (known === undefined || !isScoped(memory)) memories.set(memory.id, memory);
    else if (isScoped(known)) memories.set(memory.id, { ...known, paths: Arr.union(pathsOf(known), pathsOf(memory)) });
  };

  const filesAt = byPath(importable);
  /** The file or folder that a path in `from` names. The path may also start at the root. */
  const targetOf = (from: string, path: string): string =>
    [posix.dirname(from), "."]
      .map((base) => posix.join(base, path).replace(/\/$/, ""))
      .find((target) => filesAt.has(target)) ?? "";

  const queue = [...first];
  for (const wanted of queue) {
    const { file, folder = "", globs = [] } = wanted;
    if (memories.size >= limits.teamMemories || files.size >= limits.teamMemories) {
      problems.set("", [
        fileProblem(file, `At most ${limits.teamMemories} memories are read, so this file and later ones are not.`),
      ]);
      break;
    }
    const opened = yield* Effect.either(open(file));
    if (Either.isLeft(opened)) problems.set(file, [fileProblem(file, `It is not read: ${opened.left.reason}`)]);
    if (Either.isLeft(opened) || opened.right === undefined) continue;
    const { realPath, bytes, time } = opened.right;
    const key = [realPath, folder, ...globs].join("\n");
    if (done.has(key)) continue;
    done.add(key);
    const parsed = yield* parse(bytes, { file, folder, globs });
    files.set(file, parsed.hash);
    const own = parsed.problems.map((problem) => ({ ...problem, file }));
    problems.set(file, own);
    if (parsed.trigger === "manual") {
      own.push(fileProblem(file, "Its own agent uses it only when asked to, so it is never sent."));
      continue;
    }
    const hasScope = wanted.isScoped === true || (isAgentNotes(file) && parsed.trigger === "paths");
    for (const { fields, ...source } of parsed.memories)
      add({
        timestamp: time,
        ...fields,
        file,
        [kind]: true,
        [markdownSource]: { ...source, file, line: fields.line, isScoped: hasScope },
      });
    const importedGlobs = parsed.globs.length > 0 ? parsed.globs : globs;
    for (const path of parsed.imports.slice(0, maxImports)) {
      const named = filesAt.get(targetOf(file, path)) ?? [];
      for (const imported of named) queue.push({ file: imported, folder, globs: importedGlobs, isScoped: hasScope });
      if (named.length === 0 && hasNotesName(path))
        problems.set(`${file} ${path}`, [
          fileProblem(file, `Its import of ${path} is not read, since git tracks no such file here.`),
        ]);
    }
    for (const path of parsed.links.slice(0, maxImports)) links.push([file, path]);
  }

  // Notes that are only linked to are not read, so each is listed with the import that would bring it in.
  const queued = new Set(queue.map(({ file }) => file));
  const unread = new Map<string, MarkdownMemories["unread"][number]>();
  for (const [linkedFrom, path] of links) {
    const target = targetOf(linkedFrom, path);
    if (unread.has(target) || !filesAt.get(target)?.some((file) => hasNotesName(file) && !queued.has(file))) continue;
    const fromThere = posix.relative(posix.dirname(linkedFrom), target);
    unread.set(target, {
      file: target,
      linkedFrom,
      add: `@${fromThere.replaceAll(" ", "\\ ") || "."}${hasNotesName(target) ? "" : "/"}`,
    });
  }
  return {
    memories: [...memories.values()],
    files,
    problems: [...problems.values()].flat(),
    unread: [...unread.values()],
  };
});

/** The notes that agents keep among these files, the nearest to the root first. */
export const notesAmong = (files: Iterable<string>): ReadonlyArray<FileToRead> =>
  [...files]
    .filter((file) => isAgentNotes(file) && !isInTeamFolder(file))
    .map((file) => ({ file, folder: folderOfNotes(file), isScoped: folderOfNotes(file) !== "" }))
    .sort((a, b) => a.folder.length - b.folder.length);
