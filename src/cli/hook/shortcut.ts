import * as Effect from "effect/Effect";
import { buildReadServices } from "../../layers/hosts/reading.js";
import { makeGitRepoIdentity } from "../../layers/identity/git.js";
import { blockingFiles } from "../../layers/platform/blocking-files.js";
import { processGit } from "../../layers/platform/git.js";
import { makeNodeMachine } from "../../layers/platform/machine.js";
import { makeCallbackNotifier } from "../../layers/platform/notifier.js";
import { makeKeywordRecall } from "../../layers/recall/ranker.js";
import { makeSettingsReader } from "../../layers/settings/reader.js";
import { makeStoreReader, projectStoreLocation, type StoreLocation } from "../../layers/store/reader.js";
import { makeTeamReader } from "../../layers/team/team.js";
import type { MemoryStore } from "../../services/MemoryStore.js";
import { Notifier } from "../../services/Notifier.js";
import { Files, Git, Machine } from "../../services/Platform.js";

/** Out of reach: every write also needs `WriteAccess`, which the shortcut lacks. */
const onlyReads = (): Effect.Effect<never> => Effect.dieMessage("This process only reads.");

const readOnly = (reader: Omit<MemoryStore["Type"], "newId" | "update">): MemoryStore["Type"] => ({
  ...reader,
  newId: onlyReads(),
  update: onlyReads,
});

const openStore = (location: StoreLocation): Effect.Effect<MemoryStore["Type"], never, Files | Machine> =>
  Effect.map(makeStoreReader(location), readOnly);

const readServices = buildReadServices<never>({
  identity: makeGitRepoIdentity,
  settings: Effect.map(makeSettingsReader, (reader) => ({ ...reader, write: onlyReads })),
  store: Effect.flatMap(projectStoreLocation, openStore),
  openStore,
  teamStore: Effect.map(makeTeamReader, readOnly),
  recall: makeKeywordRecall,
});

/** Runs a recall in a process that then exits, where start-up time is all that counts: blocking files, and no writer. */
export const shortcut =
  (cwd: string, notifier: Notifier["Type"] = makeCallbackNotifier()) =>
  <A, E, R>(effect: Effect.Effect<A, E, R>) =>
    Effect.flatMap(readServices, (services) => Effect.provide(effect, services)).pipe(
      Effect.provideServiceEffect(Machine, makeNodeMachine(cwd)),
      Effect.provideService(Git, processGit),
      Effect.provideService(Files, blockingFiles),
      Effect.provideService(Notifier, notifier),
    );
