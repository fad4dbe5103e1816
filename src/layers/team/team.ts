import { dirname, join } from "node:path";
import * as Effect from "effect/Effect";
import type * as Either from "effect/Either";
import { FileUnreadable } from "../../schema/errors.js";
import { withoutRestored } from "../../schema/memory/changes.js";
import type { TrashEntry } from "../../schema/memory/memory.js";
import { poolKindOf } from "../../schema/memory/pools.js";
import { sharedFileName, teamLimits } from "../../schema/team/state.js";
import { readTeamFile, type TeamFile } from "../../schema/team/team-file.js";
import { decodeLossily } from "../../schema/text/encoding.js";
import { fieldsOf, parseJson } from "../../schema/text/json.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import { Files, type Git, Machine, missingStamp } from "../../services/Platform.js";
import { checkoutRoot, RepoIdentity } from "../../services/RepoIdentity.js";
import { ChecksTeamFile, Team } from "../../services/Team.js";
import { WriteAccess } from "../../services/WriteAccess.js";
import { cachedReader, makePrivateDirectory, writeFailed } from "../platform/files.js";
import { nodeHashOf } from "../platform/hash.js";
import { followOwnLinks } from "../settings/own-links.js";
import { makeSeenFile } from "./seen-file.js";

/** One state of the team's file. It is parsed only when needed, since somebody who does not follow needs only its hash. */
export interface FileVersion {
  /** "" for a missing file. */
  readonly hash: string;
  readonly parse: (checksText: boolean) => Either.Either<TeamFile, FileUnreadable>;
}

const toVersion = (bytes: Uint8Array | undefined, path: string): FileVersion => {
  const parsed = new Map<boolean, Either.Either<TeamFile, FileUnreadable>>();
  // A hand edit in another encoding spoils only its own line.
  const text = (): string => decodeLossily(bytes ?? new Uint8Array());
  return {
    hash: bytes ? nodeHashOf(bytes) : "",
    parse: (checksText) => {
      const file = parsed.get(checksText) ?? readTeamFile(path, text(), checksText);
      parsed.set(checksText, file);
      return file;
    },
  };
};

export const makeTeam: Effect.Effect<Team["Type"], never, Files | Git | Machine | RepoIdentity> = Effect.gen(
  function* () {
    const context = yield* Effect.context<Files | Git | Machine | RepoIdentity>();
    const fs = yield* Files;
    const { stamp } = yield* Machine;
    const identity = yield* RepoIdentity;
    const readVersion = yield* cachedReader(toVersion, teamLimits.bytes);
    const readSwitch = yield* cachedReader(
      (bytes) => bytes !== undefined && fieldsOf(parseJson(decodeLossily(bytes))).follows === true,
    );
    const switchFile = Effect.map(identity.project, ({ file }) => `${file}.team`);
    const isFollowed = Effect.flatMap(switchFile, (file) => Effect.orElseSucceed(readSwitch(file), () => false));
    const path = Effect.map(checkoutRoot(identity), (root) => join(root, sharedFileName));

    const version = Effect.flatMap(path, (file) =>
      Effect.gen(function* () {
        const isLink = (yield* stamp(file)) !== missingStamp && (yield* Effect.isSuccess(fs.readLink(file)));
        return yield* readVersion(isLink ? yield* Effect.provide(followOwnLinks(file), context) : file);
      }).pipe(Effect.catchTag("WriteFailed", ({ reason }) => new FileUnreadable({ path: file, reason }))),
    );
    const seen = yield* makeSeenFile(version, isFollowed);

    return Team.of({
      isFollowed,
      path,
      read: Effect.flatMap(version, ({ parse }) => Effect.flatMap(ChecksTeamFile, parse)),
      takeNews: seen.takeNews,
      markSeen: seen.markSeen,
      setFollowed: Effect.fn("Team.setFollowed")(function* (isOn) {
        yield* (yield* WriteAccess).check;
        const file = yield* switchFile;
        yield* makePrivateDirectory(fs, dirname(file));
        const text = JSON.stringify({ version: 1, follows: isOn });
        yield* Effect.mapError(fs.writeFileString(file, text, { mode: 0o600 }), writeFailed(file));
        yield* seen.takeNews;
      }),
    });
  },
);

type TeamReader = Pick<MemoryStore["Type"], "read" | "deleted" | "earlierPools">;
/** The half of the team's store that only reads. Its trash is the part of the project's that is marked `team`, where a deletion is stored as "cleared". */
export const makeTeamReader: Effect.Effect<TeamReader, never, Team | MemoryStore> = Effect.map(
  Effect.all([Team, MemoryStore]),
  ([{ read }, project]) => ({
    read,
    deleted: Effect.zipWith(project.deleted, read, (trash, { memories }) =>
      withoutRestored(
        trash.filter(({ memory }) => poolKindOf(memory) === "team"),
        memories,
      ).map((entry): TrashEntry => (entry.reason === "cleared" ? { ...entry, reason: "deleted" } : entry)),
    ),
    earlierPools: Effect.succeed([]),
  }),
);
