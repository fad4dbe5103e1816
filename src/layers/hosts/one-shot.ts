import * as fs from "node:fs";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { WriteFailed } from "../../schema/errors.js";
import { FileLock } from "../../services/FileLock.js";
import { type FileFailure, Files } from "../../services/Files.js";
import { Notifier } from "../../services/Notifier.js";
import { withCore, withNode } from "../wiring.js";

const call =
  <Args extends ReadonlyArray<unknown>, A>(run: (...args: Args) => A) =>
  (...args: Args): Effect.Effect<A, FileFailure> =>
    Effect.try({ try: () => run(...args), catch: (cause) => ({ cause }) });

const blockingFiles = Files.of({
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

// Out of reach: every write also needs `WriteAccess`, which this host lacks.
const noLock = FileLock.of({ withLock: (path) => new WriteFailed({ path, reason: "this process only reads." }) });

/** For a process that recalls once and exits, where start-up is all that counts: read-only, blocking, and no layers. */
export const oneShotHost =
  (cwd: string, notifier: Notifier["Type"]) =>
  <A, E, R>(effect: Effect.Effect<A, E, R>) =>
    effect.pipe(
      withCore,
      withNode(cwd),
      Effect.provideService(FileLock, noLock),
      Effect.provideService(Files, blockingFiles),
      Effect.provideService(Notifier, notifier),
    );
