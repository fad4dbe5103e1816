import { posix } from "node:path";
import * as Effect from "effect/Effect";
import type { LoadedNotes } from "../../schema/agents.js";
import { notesOf } from "../../schema/memory/details.js";
import { matchingGlob } from "../../schema/memory/globs.js";
import { textKey } from "../../schema/memory/markdown.js";
import type { ParsedMemory } from "../../schema/memory.js";
import type { Loaded } from "../../services/Markdown.js";
import { type MarkdownFolder, maxImports } from "./find.js";

/** The root, then each folder down to this one. */
const foldersDownTo = (folder: string): ReadonlyArray<string> => {
  const names = folder.split("/").filter((name) => name !== "" && name !== ".");
  return ["", ...names.map((_, at) => names.slice(0, at + 1).join("/"))];
};

/** Works out what an agent loads when it starts in the folder `start`, and reads some files. All paths are from the root. */
export const findLoaded = Effect.fnUntraced(function* (
  { open, parse }: Pick<MarkdownFolder, "open" | "parse">,
  { files: byName, rules, maxBytes = Infinity }: LoadedNotes,
  ruleFiles: ReadonlyArray<string>,
  start: string,
  filesRead: ReadonlyArray<string>,
): Effect.fn.Return<Loaded> {
  const files = new Set<string>();
  const memories: Array<ParsedMemory> = [];
  const loadedWithHops = new Map<string, number>();
  let room = maxBytes;

  const read = Effect.fnUntraced(function* (file: string, folder: string) {
    const opened = yield* Effect.orElseSucceed(open(file), () => undefined);
    return opened && { bytes: opened.bytes, parsed: yield* parse(opened.bytes, { file, folder }) };
  });

  /** False if the file is not there. */
  const load = Effect.fnUntraced(function* (file: string, folder: string, hops: number): Effect.fn.Return<boolean> {
    if ((loadedWithHops.get(file) ?? -1) >= hops) return true;
    const found = yield* read(file, folder);
    if (found === undefined) return false;
    loadedWithHops.set(file, hops);
    files.add(file);
    // The part that fits is parsed under a name of its own, so that the cache keeps the whole file too.
    const loaded =
      found.bytes.length <= room
        ? found.parsed
        : yield* parse(found.bytes.subarray(0, room), { file: `cut/${file}`, folder });
    for (const memory of loaded.memories) memories.push(memory);
    room = Math.max(0, room - found.bytes.length);
    for (const path of hops > 0 ? found.parsed.imports.slice(0, maxImports) : [])
      yield* load(posix.join(posix.dirname(file), path), folder, hops - 1);
    return true;
  });

  const upward = foldersDownTo(start);
  const anywhere = new Set([...upward, ...filesRead.map(posix.dirname).flatMap(foldersDownTo)]);
  const folders = { root: [""], start: upward.slice(-1), upward, anywhere };
  for (const { names, where, importHops = 0 } of byName)
    for (const folder of folders[where])
      yield* Effect.findFirst(names, (name) => load(posix.join(folder, name), folder, importHops));

  for (const file of ruleFiles) {
    const { trigger = "manual", globs = [] } = (yield* read(file, ""))?.parsed ?? {};
    const applies = trigger !== "paths" || filesRead.some((path) => matchingGlob(globs, path));
    if (applies && rules?.triggers.includes(trigger)) yield* load(file, "", 0);
  }

  const keys = new Set(memories.map(({ textKey }) => textKey));
  const hasLine = (line: string | undefined): boolean =>
    line !== undefined && memories.some(({ oldHashes }) => oldHashes.includes(line));
  return { files, has: (memory) => keys.size > 0 && (keys.has(textKey(memory)) || hasLine(notesOf(memory)?.line)) };
});
