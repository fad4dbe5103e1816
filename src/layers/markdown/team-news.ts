import { dirname, join } from "node:path";
import { FileSystem } from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import type { WriteError } from "../../schema/errors.js";
import { decodeLossily } from "../../schema/files.js";
import { oldTeamFile } from "../../schema/memory/markdown.js";
import type { MarkdownMemories, Problem } from "../../schema/outcomes.js";
import { hashOf } from "../../schema/text/hash.js";
import { type Fields, fieldsOf, parseJson } from "../../schema/text/json.js";
import { Markdown } from "../../services/Markdown.js";
import type { Platform } from "../../services/Platform.js";
import type { Team, TeamNews } from "../../services/Pools.js";
import { RepoIdentity, rootOf } from "../../services/RepoIdentity.js";
import { WriteAccess } from "../../services/WriteAccess.js";
import { cachedReader, makePrivateDirectory, readBytes, writeFailed } from "../platform/files.js";

/** What the person last knew of the team's files in one checkout: hashes, and no text. */
interface Seen {
  readonly follows: boolean;
  /** By path. */
  readonly files: Fields;
}

/** Version 1 was about one file, and counts as nothing seen. */
const seenVersion = 2;

const fieldsIn = (bytes: Uint8Array | undefined): Fields => fieldsOf(bytes && parseJson(decodeLossily(bytes)));

const decodeSeen = (bytes: Uint8Array | undefined): Seen | undefined => {
  const { version, follows, files } = fieldsIn(bytes);
  return version === seenVersion ? { follows: follows === true, files: fieldsOf(files) } : undefined;
};

/** A file that cannot be read is news too, once for each reason. */
const hashesOf = ({ files, problems }: MarkdownMemories): Fields =>
  Object.fromEntries([...problems.map(({ file, message }) => [file, hashOf(message)]), ...files]);

type Following = Pick<Team, "isFollowed" | "setFollowed" | "takeNews"> & {
  /** Keeps the person's own change of a file out of the news. */
  readonly markSeen: (file: string) => Effect.Effect<void>;
};

/** Keeps whether the person follows the team, and which files they last saw in each checkout, to tell them of changes. */
export const makeFollowing: Effect.Effect<Following, never, Platform | RepoIdentity | Markdown> = Effect.gen(
  function* () {
    const fs = yield* FileSystem;
    const identity = yield* RepoIdentity;
    const markdown = yield* Markdown;
    const readSwitch = yield* cachedReader(fieldsIn);
    const readSeen = yield* cachedReader(decodeSeen);
    const fileNamed = (suffix: string) => Effect.map(identity.project, ({ file }) => `${file}.${suffix}`);
    const seenFile = (root: string) => fileNamed(`seen-${hashOf(root)}`);
    const switchFields = Effect.orElseSucceed(Effect.flatMap(fileNamed("team"), readSwitch), (): Fields => ({}));

    const write = Effect.fnUntraced(function* (path: string, fields: Fields) {
      yield* makePrivateDirectory(fs, dirname(path));
      yield* Effect.mapError(fs.writeFileString(path, JSON.stringify(fields), { mode: 0o600 }), writeFailed(path));
    });
    const writeSwitch = (follows: boolean) =>
      Effect.flatMap(fileNamed("team"), (path) => write(path, { version: 1, follows, knowsOfNotes: true }));

    const findNews = Effect.fnUntraced(function* (root: string): Effect.fn.Return<TeamNews | undefined, WriteError> {
      const switched = yield* switchFields;
      const follows = switched.follows === true;
      const read = yield* follows ? markdown.readTeam(root) : markdown.readTeamFolder(root);
      const { memories, problems } = read;
      if (!follows && memories.length === 0) return undefined;
      const path = yield* seenFile(root);
      const seen = yield* readSeen(path);
      const files = hashesOf(read);
      const before = seen?.follows === follows ? seen.files : undefined;
      const changed = Object.keys({ ...before, ...files }).filter((file) => before?.[file] !== files[file]);
      if (before === undefined || changed.length > 0) yield* write(path, { version: seenVersion, follows, files });
      if (!follows) return changed.length > 0 ? { _tag: "NotFollowed", memories } : undefined;
      const notes = [...read.files.keys()].filter((file) => file !== oldTeamFile);
      if (switched.knowsOfNotes !== true && notes.length > 0)
        return yield* Effect.as(writeSwitch(true), { _tag: "NotesAreRead", files: notes } as const);
      if (changed.length === 0) return undefined;
      // On the first look, a whole file that is left out is no news: its author may have meant it to be manual.
      const isWorthTelling = ({ kind, line }: Problem): boolean =>
        before !== undefined || line > 0 || kind !== "left-out";
      const newProblems = problems.filter((problem) => changed.includes(problem.file) && isWorthTelling(problem));
      // The first sight of a checkout has nothing to be compared with.
      return { _tag: "Changed", files: before ? changed : [], problems: newProblems };
    });
    const takeNews = (root: string) => Effect.orElseSucceed(findNews(root), () => undefined);

    return {
      isFollowed: Effect.map(switchFields, ({ follows }) => follows === true),
      takeNews,
      setFollowed: Effect.fn("Team.setFollowed")(function* (isOn) {
        const access = yield* WriteAccess;
        yield* access.check;
        // Following holds for every clone of this origin, and trusts whatever branch is checked out.
        if (isOn) yield* access.requirePerson;
        yield* writeSwitch(isOn);
        yield* takeNews(yield* rootOf(identity));
      }),
      markSeen: Effect.fnUntraced(function* (file: string) {
        const root = yield* rootOf(identity);
        const path = yield* seenFile(root);
        const seen = yield* readSeen(path);
        if (!seen?.follows) return;
        const bytes = yield* readBytes(fs, join(root, file));
        yield* write(path, { version: seenVersion, ...seen, files: { ...seen.files, [file]: bytes && hashOf(bytes) } });
      }, Effect.ignore),
    };
  },
);
