import { dirname, join } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { FileUnreadable, WriteFailed } from "../../schema/errors.js";
import { decodeLossily } from "../../schema/files.js";
import { withoutAccents } from "../../schema/memory/keywords.js";
import {
  canWrite,
  editByHand,
  fileAndLine,
  markdownId,
  oldTeamFile,
  sourceOf,
  teamFolder,
  withoutLocation,
} from "../../schema/memory/markdown.js";
import { type Change, limits, type Memory, type RemovalReason, withoutDisplay } from "../../schema/memory.js";
import type { Converted } from "../../schema/outcomes.js";
import { hashOf } from "../../schema/text/hash.js";
import { textOf } from "../../schema/text/json.js";
import { byteLength } from "../../schema/text/text.js";
import { Markdown } from "../../services/Markdown.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import { Machine, type Platform } from "../../services/Platform.js";
import type { Team } from "../../services/Pools.js";
import { RepoIdentity, rootOf } from "../../services/RepoIdentity.js";
import { WriteAccess } from "../../services/WriteAccess.js";
import { sparseHashOf } from "../identity/missing-files.js";
import { codeOf, readBytes, readTextOrEmpty, writeFailed } from "../platform/files.js";
import { followOwnLinks, makeTextEditor } from "../settings/settings-file.js";
import { loadParser } from "./parsed-files.js";
import { makeFollowing } from "./team-news.js";
import type { NewMemory } from "./write.js";

const maxNameWords = 5;

/** A new file's name: the first words of its first memory, and a hash of all that it holds. */
const nameFor = (firstText: string, markdown: string, attempt: number): string => {
  const words = withoutAccents(withoutLocation(firstText).slice(0, 200).toLowerCase()).match(/[a-z\d]+/g) ?? ["memory"];
  const stem = words.slice(0, maxNameWords).join("-").slice(0, 40).replace(/-$/, "");
  return `${teamFolder}/${stem}-${hashOf(markdown + "\n".repeat(attempt), 6)}.md`;
};

/** A memory's headings and lead-ins, which an edit never changes. */
const prefixOf = (memory: Memory): string => memory.content.slice(0, sourceOf(memory)?.prefixLength);

const ownText = ({ content }: Memory, old: Memory): string =>
  content.startsWith(prefixOf(old)) ? content.slice(prefixOf(old).length) : content;

const backupOf = (memory: Memory, reason: RemovalReason, id = memory.id) => ({
  memory: { ...withoutDisplay(memory), id, team: true },
  reason,
});

export const makeTeam = Effect.gen(function* () {
  const context = yield* Effect.context<Platform | RepoIdentity>();
  const fs = yield* FileSystem;
  const { git } = yield* Machine;
  const identity = yield* RepoIdentity;
  const markdown = yield* Markdown;
  const project = yield* MemoryStore;
  const editText = yield* makeTextEditor;
  const { markSeen, ...following } = yield* makeFollowing;
  const pathOf = (file: string): Effect.Effect<string> => Effect.map(rootOf(identity), (root) => join(root, file));
  const readTeam = Effect.flatMap(rootOf(identity), markdown.readTeam);

  /** Comes before each write, since git cannot bring back what was never committed. */
  const backUp = (change: Pick<Change, "trashed" | "purge">) =>
    project.update(() => Effect.succeed({ outcome: {}, change }));

  const commitReminder = Effect.fnUntraced(function* (file: string) {
    const isIgnored = Effect.flatMap(rootOf(identity), (root) => git.run(root, "check-ignore", "-q", "--", file));
    return (yield* isIgnored).exitCode === 0
      ? `Git ignores ${file}, so git will not see it and your teammates will not get it. Stop ignoring ${teamFolder}/.`
      : `${file} has changed. Commit it for the team to get this.`;
  });

  /** Never overwrites a file, not even one that a sparse checkout leaves out. So it needs no lock. */
  const create = Effect.fnUntraced(function* (added: Arr.NonEmptyReadonlyArray<NewMemory>) {
    const root = yield* rootOf(identity);
    const text = (yield* loadParser).toMarkdownFile(added);
    for (let attempt = 0; ; attempt++) {
      const file = nameFor(added[0].memory.content, text, attempt);
      const path = yield* Effect.provide(followOwnLinks(join(root, file)), context);
      if (byteLength(text) > limits.notesBytes)
        return yield* new WriteFailed({ path, reason: "it would be over 4 MB. Add fewer memories at a time." });
      const existing = yield* readTextOrEmpty(fs, path);
      if (existing === text) return file;
      if (existing !== "" || (yield* sparseHashOf(git, root, file))) continue;
      yield* backUp({
        trashed: added.map(({ memory }) => backupOf(memory, "added", markdownId(file, memory.content))),
      });
      const isCreated = yield* fs.makeDirectory(dirname(path), { recursive: true }).pipe(
        Effect.zipRight(fs.writeFileString(path, text, { flag: "wx" })),
        Effect.as(true),
        Effect.catchIf(
          (error) => codeOf(error) === "EEXIST" && "method" in error && error.method !== "makeDirectory",
          () => Effect.succeed(false),
        ),
        Effect.mapError(writeFailed(path)),
      );
      if (isCreated || (yield* readTextOrEmpty(fs, path)) === text) return yield* Effect.as(markSeen(file), file);
    }
  });

  const rewrite = <E, R>(file: string, edit: (text: string) => Effect.Effect<string, E, R>) =>
    pathOf(file).pipe(
      Effect.flatMap((path) =>
        editText(path, 0o644, (text) => Effect.map(edit(text), (edited) => [text, edited] as const)),
      ),
      Effect.zipLeft(markSeen(file)),
    );

  /** Edits and removes memories of one file. Each pair is a memory, and what it becomes. */
  const changeFile = (file: string, pairs: ReadonlyArray<readonly [Memory, Memory | undefined]>, change: Change) =>
    rewrite(
      file,
      Effect.fnUntraced(function* (original) {
        const { withMemory, withoutMemories } = yield* loadParser;
        let text = original;
        const trashed: Array<ReturnType<typeof backupOf>> = [];
        for (const [old, next] of pairs) {
          if (next === undefined) {
            trashed.push(backupOf(old, "deleted"));
            continue;
          }
          const own = ownText(next, old);
          const edited = withMemory(text, { file }, { ...next, id: old.id }, own);
          if (edited === undefined) return yield* editByHand(old, "this change would alter the lines around it");
          const written = { ...next, content: prefixOf(old) + own };
          if (edited !== text) trashed.push(backupOf(old, "edited"), backupOf(written, "added", markdownId(file, own)));
          text = edited;
        }
        const removed = new Set(pairs.flatMap(([old, next]) => (next ? [] : [old.id])));
        if (trashed.length > 0) yield* backUp({ trashed, purge: change.purge ?? [] });
        return removed.size > 0 ? withoutMemories(text, { file }, removed) : text;
      }),
    );

  const convert = Effect.gen(function* () {
    const { readOldFile } = yield* loadParser;
    const path = yield* pathOf(oldTeamFile);
    const bytes = yield* Effect.flatMap(Effect.provide(followOwnLinks(path), context), (real) => readBytes(fs, real));
    if (bytes === undefined) return undefined;
    const { memories, problems } = readOldFile(decodeLossily(bytes));
    const bad = problems.find(({ kind }) => kind !== "conflict");
    if (bad) {
      const reason = `converting it would lose this line, so mend or remove that first. ${bad.message}`;
      return yield* new FileUnreadable({ path: fileAndLine({ ...bad, file: path }), reason });
    }
    const file = Arr.isNonEmptyReadonlyArray(memories) ? yield* create(memories) : undefined;
    yield* Effect.mapError(fs.remove(path), writeFailed(path));
    yield* markSeen(oldTeamFile);
    const upgrade = `${oldTeamFile} is now Markdown, and was removed. Teammates must upgrade to 0.3.0 to get these memories.`;
    const warnings = [upgrade, ...(file ? [yield* commitReminder(file)] : [])];
    return { _tag: "Converted", file, count: memories.length, warnings } satisfies Converted;
  });

  const write = Effect.fn("Team.write")(function* (change: Change) {
    const { append = [], put = [], remove = [] } = change;
    const { memories, problems } = yield* readTeam;
    const byId = new Map(memories.map((memory) => [memory.id, memory]));
    const pairWith = (memory: Memory, next: Memory | undefined) =>
      Arr.fromNullable(byId.get(memory.id)).map((old) => [old, next] as const);
    let pairs = [
      ...put.flatMap((memory) => pairWith(memory, memory)),
      ...remove.flatMap((memory) => pairWith(memory, undefined)),
    ];
    const foreign = pairs.find(([old]) => !canWrite(old));
    if (foreign) return yield* editByHand(foreign[0]);
    // Converting the old file settles its conflicts.
    const conflict = problems.find(
      ({ kind, file }) => kind === "conflict" && file !== oldTeamFile && pairs.some(([old]) => old.file === file),
    );
    const reason = "it has conflict markers. Settle them first.";
    if (conflict) return yield* new WriteFailed({ path: fileAndLine(conflict), reason });
    const warnings: Array<string> = [];
    if (pairs.some(([old]) => old.file === oldTeamFile)) {
      const converted = yield* convert;
      const moved = (yield* readTeam).memories.filter(({ file }) => file === converted?.file);
      pairs = pairs.map(([old, next]) => [moved.find(({ content }) => content === old.content) ?? old, next]);
      warnings.push(...(converted?.warnings ?? []));
    }
    const added = [...append, ...put.filter(({ id }) => !byId.has(id))].map((memory) => ({ memory }));
    const byFile = Arr.groupBy(pairs, ([old]) => textOf(old.file));
    const files = Arr.isNonEmptyArray(added) ? [yield* create(added)] : [];
    for (const [file, own] of Object.entries(byFile)) {
      const before = yield* changeFile(file, own, change);
      if (before !== (yield* readTextOrEmpty(fs, yield* pathOf(file)))) files.push(file);
    }
    return [...new Set([...warnings, ...(yield* Effect.forEach(files, commitReminder))])];
  });

  const ifAllowed = <A, E, R>(effect: Effect.Effect<A, E, R>) =>
    Effect.flatMap(WriteAccess, ({ check }) => Effect.zipRight(check, effect));
  return {
    ...following,
    write: (change) => ifAllowed(write(change)),
    editFile: (file, edit) => ifAllowed(rewrite(file, (text) => Effect.succeed(edit(text)))),
    convert: ifAllowed(convert),
  } satisfies Team;
});
