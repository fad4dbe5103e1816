import { randomUUID } from "node:crypto";
import * as Effect from "effect/Effect";
import { binaryName } from "../../schema/agents/setup.js";
import { WriteFailed } from "../../schema/errors.js";
import { applyChange } from "../../schema/memory/changes.js";
import type { Memory } from "../../schema/memory/memory.js";
import { commitReminder, teamLimits } from "../../schema/team/state.js";
import { changedText, readTeamFile, type TeamFile } from "../../schema/team/team-file.js";
import { byteLength } from "../../schema/text/text.js";
import { type Decision, MemoryStore } from "../../services/MemoryStore.js";
import { Team } from "../../services/Team.js";
import type { FileEditServices } from "../settings/settings-file.js";
import { makeSharedEditor } from "./shared-file.js";
import { makeTeamReader } from "./team.js";

const refusalOf = (file: TeamFile, after: ReadonlyArray<Memory>): string | undefined => {
  // A line that is written on one side of a conflict would be lost if the person then chose the other.
  if (file.markers.length > 0) return `it has conflict markers. Settle them first with: ${binaryName} sync`;
  const isOverfull = after.length > teamLimits.memories && after.length > file.memories.length;
  return isOverfull ? `it holds at most ${teamLimits.memories} memories. Delete some first.` : undefined;
};

export const makeTeamStore: Effect.Effect<MemoryStore["Type"], never, Team | MemoryStore | FileEditServices> =
  Effect.gen(function* () {
    const team = yield* Team;
    const project = yield* MemoryStore;
    const editShared = yield* makeSharedEditor;

    const update = Effect.fn("TeamStore.update")(function* <Outcome extends object, E>(
      decide: (memories: ReadonlyArray<Memory>) => Effect.Effect<Decision<Outcome>, E>,
    ) {
      const path = yield* team.path;
      const {
        outcome,
        change,
        warnings = [],
      } = yield* editShared(path, (text) =>
        Effect.gen(function* () {
          const file = yield* readTeamFile(path, text);
          const decision = yield* decide(file.memories);
          if (decision.change === undefined) return [decision, undefined] as const;
          const { memories, displaced } = applyChange(file.memories, decision.change);
          // The `sync` of release 0.1.0 would carry a "deleted" one to every branch.
          const trashed = displaced.map((entry) =>
            entry.reason === "deleted" ? ({ ...entry, reason: "cleared" } as const) : entry,
          );
          const changed = changedText(text, file, decision.change);
          const reason =
            byteLength(changed) > teamLimits.bytes
              ? "it would be over 16 MB. Delete some memories first."
              : refusalOf(file, memories);
          if (reason !== undefined) return yield* new WriteFailed({ path, reason });
          const { purge = [] } = decision.change;
          // The trash comes first, so that whatever the file loses is already there.
          if (trashed.length + purge.length > 0)
            yield* project.update(() => Effect.succeed({ outcome: {}, change: { trashed, purge } }));
          const warnings = [...(decision.warnings ?? []), ...(changed === text ? [] : [commitReminder])];
          return [{ ...decision, warnings }, changed] as const;
        }),
      );
      const { append = [], put = [], remove = [] } = change ?? {};
      yield* team.markSeen([...append, ...put, ...remove].map(({ id }) => id));
      return { ...outcome, warnings };
    });

    return MemoryStore.of({ ...(yield* makeTeamReader), update, newId: Effect.sync(randomUUID) });
  });
