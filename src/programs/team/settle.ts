import * as Effect from "effect/Effect";
import type { GitUnavailable, MemoryError } from "../../schema/errors.js";
import { settledText } from "../../schema/team/settle-text.js";
import { readTeamFile } from "../../schema/team/team-file.js";
import type { Writing } from "../../services/capabilities.js";
import { SharedFile } from "../../services/SharedFile.js";
import { Team } from "../../services/Team.js";
import { WriteAccess } from "../../services/WriteAccess.js";
import { requireEnabled } from "../recall/settings.js";
import { conflictsIn } from "./plan.js";
import type { SyncResult } from "./sync.js";

/** Whether `sync` of this file must copy nothing, because it is the team's and the person follows it. */
export const isFollowedFile = (named: string | undefined): Effect.Effect<boolean, GitUnavailable, SharedFile | Team> =>
  Effect.gen(function* () {
    const shared = yield* SharedFile;
    return (yield* (yield* Team).isFollowed) && (yield* shared.isTeamFile(yield* shared.locate(named)));
  });

/** A follower's `sync`: settles git's conflicts in the team's file, and gives ids to hand-written lines. */
export const settleTeamFile = (
  named: string | undefined,
  dryRun: boolean,
): Effect.Effect<SyncResult, MemoryError, Writing> =>
  Effect.gen(function* () {
    const shared = yield* SharedFile;
    const file = yield* shared.locate(named);
    const settle = Effect.fnUntraced(function* (text: string) {
      const settled = yield* settledText(file, text, yield* shared.mergeBase(file));
      const { memories, bad } = yield* readTeamFile(file, settled);
      const result: SyncResult = {
        file,
        dryRun,
        isNew: false,
        isFollowed: true,
        rewritten: settled !== text,
        cameIn: [],
        wentOut: [],
        fromOtherVersion: [],
        noRoom: [],
        withheld: [],
        warnings: [],
        conflicts: conflictsIn(memories),
        badLines: bad.map(({ number, reason }) => ({ number, reason })),
      };
      return [result, result.rewritten ? settled : undefined] as const;
    });
    if (dryRun) return (yield* settle((yield* shared.read("project", file)).text))[0];
    yield* requireEnabled;
    yield* (yield* WriteAccess).check;
    return yield* shared.edit(file, settle);
  }).pipe(Effect.withSpan("settleTeamFile"));
