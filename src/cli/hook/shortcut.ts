import * as fs from "node:fs";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { buildReadServices } from "../../layers/hosts/reading.js";
import { makeGitRepoIdentity } from "../../layers/identity/git.js";
import { processGit } from "../../layers/platform/git.js";
import { makeNodeMachine } from "../../layers/platform/machine.js";
import { makeCallbackNotifier } from "../../layers/platform/notifier.js";
import { makeKeywordRecall } from "../../layers/recall/ranker.js";
import { makeSettingsReader } from "../../layers/settings/reader.js";
import { makeStoreReader, projectStoreLocation, type StoreLocation } from "../../layers/store/reader.js";
import { makeTeamReader } from "../../layers/team/team.js";
import type { MemoryStore } from "../../services/MemoryStore.js";
import { Notifier } from "../../services/Notifier.js";
import { type FileFailure, Files, Git, Machine } from "../../services/Platform.js";

const call =
  <Args extends ReadonlyArray<unknown>, A>(run: (...args: Args) => A) =>
  (...args: Args): Effect.Effect<A, FileFailure> =>
    Effect.try({ try: () => run(...args), catch: (cause) => ({ cause }) });

export const blockingFiles = Files.of({
  stat: call((path) => {
    const info = fs.statSync(path);
    const type = info.isFile() ? "File" : "Unknown";
    return { type, size: BigInt(info.size), mode: info.mode, mtime: Option.some(info.mtime) };
  }),
  readFile: call((path) => fs.readFileSync(path)),
  readDirectory: call((path) => fs.readdirSync(path)),
  readLink: call((path) => fs.readlinkSync(path)),
  realPath: call((path) => fs.realpathSync(path)),
  writeFileString: call(fs.writeFileSync),
  makeDirectory: call((path, options) => void fs.mkdirSync(path, options)),
  chmod: call(fs.chmodSync),
  remove: call(fs.rmSync),
});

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
