import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import { Citations } from "../../services/Citations.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import { Notes } from "../../services/Notes.js";
import type { Notifier } from "../../services/Notifier.js";
import type { Files, Git, Machine } from "../../services/Platform.js";
import { Pools } from "../../services/Pools.js";
import { Recall } from "../../services/Recall.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { Settings } from "../../services/Settings.js";
import { Team } from "../../services/Team.js";
import { UseLog } from "../../services/UseLog.js";
import { makeGitCitations } from "../identity/citations.js";
import { makeNotes } from "../proposer/notes-files.js";
import { makeFileUseLog } from "../recall/use-log.js";
import { makePools } from "../store/pools.js";
import type { StoreLocation } from "../store/reader.js";
import { makeTeam } from "../team/team.js";

/** What the reading services stand on. It has no `FileSystem` and no lock, which a hook would be slow to load. */
type Base = Files | Git | Machine | Notifier;

/** The services that a recall needs. */
export type ReadServices = RepoIdentity | Settings | Citations | Notes | UseLog | Team | MemoryStore | Pools | Recall;

/** The services in which hosts differ. Each may use those that `buildReadServices` makes before it, and `R`. */
export interface ReadParts<R> {
  readonly identity: Effect.Effect<RepoIdentity["Type"], never, R | Base>;
  readonly settings: Effect.Effect<Settings["Type"], never, R | Base | RepoIdentity>;
  readonly store: Effect.Effect<MemoryStore["Type"], never, R | Base | RepoIdentity | Settings | Citations>;
  /** Opens the global pool's file. */
  readonly openStore: (location: StoreLocation) => Effect.Effect<MemoryStore["Type"], never, R | Base>;
  readonly teamStore: Effect.Effect<MemoryStore["Type"], never, R | Base | RepoIdentity | Team | MemoryStore>;
  readonly recall: Effect.Effect<Recall["Type"], never, R | Base | Exclude<ReadServices, Recall>>;
}

/** The one wiring of the reading services, for every host and the hook. Read it from the bottom up. */
export const buildReadServices = <R>(
  parts: ReadParts<R>,
): Effect.Effect<Context.Context<ReadServices>, never, R | Base> =>
  Effect.context<ReadServices>().pipe(
    Effect.map(Context.pick(RepoIdentity, Settings, Citations, Notes, UseLog, Team, MemoryStore, Pools, Recall)),
    Effect.provideServiceEffect(Recall, parts.recall),
    Effect.provideServiceEffect(Pools, makePools(parts.openStore, parts.teamStore)),
    Effect.provideServiceEffect(Team, makeTeam),
    Effect.provideServiceEffect(MemoryStore, parts.store),
    Effect.provideServiceEffect(UseLog, makeFileUseLog),
    Effect.provideServiceEffect(Notes, makeNotes),
    Effect.provideServiceEffect(Citations, makeGitCitations),
    Effect.provideServiceEffect(Settings, parts.settings),
    Effect.provideServiceEffect(RepoIdentity, parts.identity),
  );
