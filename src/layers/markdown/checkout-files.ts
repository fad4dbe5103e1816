import { join } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import { FileUnreadable } from "../../schema/errors.js";
import { hasNotesName, oldTeamFile } from "../../schema/memory/markdown.js";
import { limits } from "../../schema/memory.js";
import { Machine, missingStamp, type Platform } from "../../services/Platform.js";
import { findCheckout } from "../identity/checkout.js";
import { filesBeneath, pathInside } from "../identity/project-files.js";
import { listOrEmpty, modifiedAt, readBytes, unreadable } from "../platform/files.js";
import { followOwnLinks } from "../settings/settings-file.js";
import type { OpenedFile } from "./find.js";

// Opens a checkout's Markdown. Links that came with a clone are not trusted: one could lead to an ignored `.env`.

const notesPathspecs = ["*.md", "*.mdc", "*.mdx", "*.markdown", "*.txt", "*.cursorrules", "*.windsurfrules"];

const maxFolderDepth = 20;

/** Reads files, and notes each path that it looked at, so that a later change to any of them can be seen. */
export interface Watcher {
  readonly open: (path: string, limit?: number) => Effect.Effect<OpenedFile | undefined, FileUnreadable>;
  /** The Markdown files beneath a folder, from that folder. */
  readonly list: (folder: string) => Effect.Effect<ReadonlyArray<string>>;
  /** The files that git tracks and that could be notes. Outside git, those that are there. */
  readonly tracked: (root: string) => Effect.Effect<ReadonlySet<string>>;
  readonly isUnchanged: Effect.Effect<boolean>;
}

export const makeWatcher: Effect.Effect<Watcher, never, Platform> = Effect.gen(function* () {
  const fs = yield* FileSystem;
  const machine = yield* Machine;
  const { git } = machine;
  const stamps = new Map<string, string | undefined>();

  /** The stamp is taken before the read, so that a write during the read shows later. */
  const isPresent = (path: string): Effect.Effect<boolean> =>
    Effect.map(machine.stamp(path), (stamp) => stamps.set(path, stamp) && stamp !== missingStamp);

  const walked = new Set<string>();
  const list = Effect.fnUntraced(function* (folder: string, depth = 0): Effect.fn.Return<ReadonlyArray<string>> {
    if (depth > maxFolderDepth || walked.size > limits.teamMemories || !(yield* isPresent(folder))) return [];
    // Links between folders may form a loop.
    const real = yield* Effect.orElseSucceed(fs.realPath(folder), () => folder);
    if (walked.has(real)) return [];
    walked.add(real);
    const found: Array<string> = [];
    for (const name of (yield* listOrEmpty(fs, folder)).toSorted()) {
      if (hasNotesName(name)) found.push(name);
      else if (name !== ".git")
        for (const file of yield* list(join(folder, name), depth + 1)) found.push(`${name}/${file}`);
    }
    return found;
  });

  return {
    list,
    open: Effect.fnUntraced(function* (path, limit = limits.notesBytes) {
      const bytes = (yield* isPresent(path)) ? yield* readBytes(fs, path, limit) : undefined;
      if (bytes === undefined) return undefined;
      const realPath = yield* Effect.mapError(fs.realPath(path), unreadable(path));
      return { realPath, bytes, time: new Date((yield* modifiedAt(fs, path)) ?? 0).toISOString() };
    }),
    tracked: Effect.fnUntraced(
      function* (root: string) {
        const checkout = yield* findCheckout(fs, root);
        if (checkout) yield* isPresent(checkout.index);
        else stamps.set(root, undefined);
        const files = checkout
          ? (yield* git.run(root, "ls-files", "-z", "--", ...notesPathspecs)).stdout.split("\0").filter(Boolean)
          : (yield* filesBeneath(fs, root)).filter(hasNotesName);
        return new Set(files);
      },
      Effect.orElseSucceed(() => new Set<string>()),
    ),
    isUnchanged: Effect.every(stamps, ([path, stamp]) =>
      Effect.map(machine.stamp(path), (now) => stamp !== undefined && now === stamp),
    ),
  };
});

/** Opens a file by its path from the root. A link that git tracks may lead only to the files that `mayLinkTo` accepts. */
export const openInCheckout = Effect.fnUntraced(function* (
  { open }: Watcher,
  root: string,
  file: string,
  mayLinkTo: (target: string) => boolean,
) {
  const path = join(root, file);
  if (pathInside(root, path) === undefined) return undefined;
  const opened = yield* open(path, file === oldTeamFile ? 4 * limits.notesBytes : limits.notesBytes);
  if (opened === undefined || opened.realPath === path) return opened;
  const target = pathInside(root, opened.realPath);
  const isAllowed =
    (target !== undefined && mayLinkTo(target)) || (yield* Effect.isSuccess(followOwnLinks(path, root)));
  const reason = "it is a link to a file that git does not track here. Replace the link with the file.";
  return isAllowed ? opened : yield* new FileUnreadable({ path, reason });
});
