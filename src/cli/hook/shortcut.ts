import * as fs from "node:fs";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { makeGitCitations } from "../../layers/identity/citations.js";
import { makeGitRepoIdentity } from "../../layers/identity/git.js";
import { processGit } from "../../layers/platform/git.js";
import { nodeMachine } from "../../layers/platform/machine.js";
import { makeCallbackNotifier } from "../../layers/platform/notifier.js";
import { makeWorkspace } from "../../layers/platform/workspace.js";
import { makeKeywordRecall } from "../../layers/recall/keywords.js";
import { makeFileUseLog } from "../../layers/recall/use-log.js";
import { makeSettingsReader } from "../../layers/settings/reader.js";
import { makeGlobalReader } from "../../layers/store/global-reader.js";
import { makeStoreReader } from "../../layers/store/reader.js";
import { Citations } from "../../services/Citations.js";
import { type FileFailure, Files } from "../../services/Files.js";
import { Git } from "../../services/Git.js";
import { GlobalStore } from "../../services/GlobalStore.js";
import { Machine } from "../../services/Machine.js";
import { MemoryStore } from "../../services/MemoryStore.js";
import { Notifier } from "../../services/Notifier.js";
import { Recall } from "../../services/Recall.js";
import { RepoIdentity } from "../../services/RepoIdentity.js";
import { Settings } from "../../services/Settings.js";
import { UseLog } from "../../services/UseLog.js";
import { Workspace } from "../../services/Workspace.js";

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

const store = Effect.map(makeStoreReader, (reader) => ({ ...reader, newId: onlyReads(), update: onlyReads }));
const settings = Effect.map(makeSettingsReader, (reader) => ({ ...reader, write: onlyReads }));

/**
 * For a process that recalls once and exits, where start-up is all that counts: the graph's own `make` functions, in a
 * row, on blocking files and with no lock. A test holds its results equal to the graph's.
 */
export const shortcut =
  (cwd: string, notifier: Notifier["Type"] = makeCallbackNotifier()) =>
  <A, E, R>(effect: Effect.Effect<A, E, R>) =>
    effect.pipe(
      Effect.provideServiceEffect(Recall, makeKeywordRecall),
      Effect.provideServiceEffect(MemoryStore, store),
      Effect.provideServiceEffect(GlobalStore, makeGlobalReader),
      Effect.provideServiceEffect(Settings, settings),
      Effect.provideServiceEffect(UseLog, makeFileUseLog),
      Effect.provideServiceEffect(Citations, makeGitCitations),
      Effect.provideServiceEffect(RepoIdentity, makeGitRepoIdentity),
      Effect.provideServiceEffect(Workspace, makeWorkspace(cwd)),
      Effect.provideServiceEffect(Machine, Effect.sync(nodeMachine)),
      Effect.provideService(Git, processGit),
      Effect.provideService(Files, blockingFiles),
      Effect.provideService(Notifier, notifier),
    );
