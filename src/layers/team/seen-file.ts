import { dirname } from "node:path";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { isString } from "effect/Predicate";
import * as Struct from "effect/Struct";
import type { ReadError, WriteFailed } from "../../schema/errors.js";
import { cuesOf } from "../../schema/memory/cues.js";
import { isPinned } from "../../schema/memory/details.js";
import type { Memory } from "../../schema/memory/memory.js";
import type { TeamFile } from "../../schema/team/team-file.js";
import { decodeLossily } from "../../schema/text/encoding.js";
import { hashOf } from "../../schema/text/hash.js";
import { type Fields, fieldsOf, parseJson } from "../../schema/text/json.js";
import { type FileFailure, Files, type Machine } from "../../services/Platform.js";
import { checkoutRoot, RepoIdentity } from "../../services/RepoIdentity.js";
import type { Team, TeamNews } from "../../services/Team.js";
import { cachedReader, makePrivateDirectory } from "../platform/files.js";
import { nodeHashOf } from "../platform/hash.js";
import type { FileVersion } from "./team.js";

/** What the person last knew of the team's file in one checkout: hashes, and no text. */
interface Seen {
  readonly follows: boolean;
  readonly file: string | undefined;
  /** By id. */
  readonly memories: Fields;
}

const decode = (bytes: Uint8Array | undefined): Seen | undefined => {
  const { version, follows, file, memories } = fieldsOf(bytes && parseJson(decodeLossily(bytes)));
  return version === 1
    ? { follows: follows === true, file: isString(file) ? file : undefined, memories: fieldsOf(memories) }
    : undefined;
};

const hashesOf = (memories: ReadonlyArray<Memory>): Readonly<Record<string, string>> =>
  Object.fromEntries(
    memories.map((memory) => [
      memory.id,
      nodeHashOf(JSON.stringify([memory.content, cuesOf(memory), isPinned(memory)]), 8),
    ]),
  );

/** Keeps a file for each checkout, so that a checkout is compared only with itself. A failure only loses a notice. */
export const makeSeenFile = (
  version: Effect.Effect<FileVersion, ReadError>,
  isFollowed: Team["Type"]["isFollowed"],
): Effect.Effect<Pick<Team["Type"], "takeNews" | "markSeen">, never, Files | Machine | RepoIdentity> =>
  Effect.gen(function* () {
    const fs = yield* Files;
    const identity = yield* RepoIdentity;
    const read = yield* cachedReader(decode);
    const location = Effect.zipWith(
      identity.project,
      checkoutRoot(identity),
      ({ file }, root) => `${file}.seen-${hashOf(root)}`,
    );
    const write = (path: string, seen: Seen): Effect.Effect<void, WriteFailed | FileFailure> =>
      Effect.zipRight(
        makePrivateDirectory(fs, dirname(path)),
        fs.writeFileString(path, JSON.stringify({ version: 1, ...seen }), { mode: 0o600 }),
      );
    // A file that cannot be read is news too, once for each reason.
    const current = Effect.catchTag(version, "FileUnreadable", (error) =>
      Effect.succeed<FileVersion>({ hash: error.reason, parse: () => Either.left(error) }),
    );
    const contentsOf = ({ parse }: FileVersion): Pick<TeamFile, "memories" | "warnings"> =>
      Either.getOrElse(parse(false), ({ message }) => ({ memories: [], warnings: [message] }));

    const takeNews = Effect.gen(function* () {
      const [follows, file] = [yield* isFollowed, yield* current];
      if (!follows && file.hash === "") return undefined;
      const path = yield* location;
      const seen = yield* read(path);
      if (seen?.file === file.hash && seen.follows === follows) return undefined;
      const { memories, warnings } = contentsOf(file);
      const hashes = follows ? hashesOf(memories) : {};
      yield* write(path, { follows, file: file.hash, memories: hashes });
      if (!follows)
        return memories.length === 0 ? undefined : ({ _tag: "NotFollowed", count: memories.length } satisfies TeamNews);
      // The first sight of a checkout has nothing to be compared with.
      const before = seen?.follows ? seen.memories : hashes;
      const [added, edited] = Arr.partition(
        memories.filter(({ id }) => before[id] !== hashes[id]),
        ({ id }) => Object.hasOwn(before, id),
      );
      const removed = Object.keys(before).filter((id) => !Object.hasOwn(hashes, id)).length;
      return { _tag: "Changed", added, edited, removed, warnings } satisfies TeamNews;
    });

    const markSeen = Effect.fnUntraced(function* (ids: ReadonlyArray<string>) {
      const path = yield* location;
      const seen = yield* read(path);
      if (!seen?.follows) return;
      const own = contentsOf(yield* current).memories.filter(({ id }) => ids.includes(id));
      // With no hash of the file, the next event compares every memory.
      yield* write(path, {
        ...seen,
        memories: { ...Struct.omit(seen.memories, ...ids), ...hashesOf(own) },
        file: undefined,
      });
    });

    return {
      takeNews: Effect.orElseSucceed(takeNews, () => undefined),
      markSeen: (ids) => Effect.ignore(markSeen(ids)),
    };
  });
