import type { PlatformError } from "@effect/platform/Error";
import { type File, FileSystem } from "@effect/platform/FileSystem";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { globalValue } from "effect/GlobalValue";
import * as Option from "effect/Option";
import * as Random from "effect/Random";
import { LockLost, LockTimeout, type WriteFailed } from "../schema/errors.js";
import { FileLock, type Lease, LockPatience } from "../services/FileLock.js";
import { Machine } from "../services/Machine.js";
import { removeTempFiles, replaceFile, retryWhileBusy } from "./atomic-file.js";
import { codeOf, ifPresent, writeFailed } from "./files.js";

const heartbeatMs = 2000;
const abandonedAfterMs = 10_000;
const maxRestarts = 50;

// Global, so that runtimes built separately, even from two copies of this package, take turns.
const queues = globalValue("nanocoder-memory/write-queues", () => new Map<string, Effect.Semaphore>());

const queueOf = (key: string): Effect.Semaphore => {
  const queue = queues.get(key) ?? Effect.unsafeMakeSemaphore(1);
  queues.set(key, queue);
  return queue;
};

/** Nanocoder's lock protocol. docs/storage.md says why a takeover cannot lose a write. */
export const makePidFileLock: Effect.Effect<FileLock["Type"], never, FileSystem | Machine> = Effect.gen(function* () {
  const fs = yield* FileSystem;
  const machine = yield* Machine;
  const pid = String(machine.pid);

  const isAbandoned = Effect.fnUntraced(function* (lock: File) {
    const owner = Buffer.from(Option.getOrElse(yield* lock.readAlloc(32), () => []))
      .toString()
      .trim();
    if (/^[1-9]\d*$/.test(owner) && !(yield* machine.isAlive(Number(owner)))) return true;
    const touched = Option.getOrElse((yield* lock.stat).mtime, () => new Date(0)).getTime();
    // In either direction, since a live owner would have touched it after the clock was set back.
    return Math.abs((yield* Clock.currentTimeMillis) - touched) > abandonedAfterMs;
  });

  const create = (path: string): Effect.Effect<boolean, PlatformError> =>
    Effect.flatMap(fs.open(path, { flag: "wx", mode: 0o600 }), (lock) =>
      Effect.tapError(lock.writeAll(Buffer.from(pid)), () => Effect.ignore(fs.remove(path))),
    ).pipe(Effect.as(true), Effect.scoped);

  // Written through the handle that was inspected. Removing the path instead could remove a newer owner's lock.
  const takeOver = (path: string): Effect.Effect<boolean, PlatformError> =>
    Effect.gen(function* () {
      const lock = yield* ifPresent(fs.open(path, { flag: "r+" }));
      if (lock === undefined || !(yield* isAbandoned(lock))) return false;
      yield* lock.truncate(0);
      yield* lock.seek(0, "start");
      yield* lock.writeAll(Buffer.from(pid));
      return true;
    }).pipe(Effect.scoped);

  const isOurs = (path: string): Effect.Effect<boolean, PlatformError> =>
    Effect.map(ifPresent(fs.readFileString(path)), (owner) => owner === pid);

  const release = (path: string): Effect.Effect<void> =>
    Effect.ignore(Effect.retry(Effect.whenEffect(retryWhileBusy(fs.remove(path)), isOurs(path)), { times: 2 }));

  const touch = (path: string): Effect.Effect<void> =>
    Effect.flatMap(Clock.currentTimeMillis, (now) => fs.utimes(path, new Date(now), new Date(now))).pipe(
      Effect.whenEffect(isOurs(path)),
      Effect.ignore,
    );

  /** One try at the lock, held until the scope closes. Waiting happens outside, where it can be interrupted. */
  const tryAcquire = (path: string) =>
    Effect.acquireRelease(
      Effect.catchIf(
        retryWhileBusy(create(path)),
        (error) => codeOf(error) === "EEXIST",
        () => takeOver(path),
      ),
      (acquired) => (acquired ? release(path) : Effect.void),
    );

  const hold = <A, E>(file: string, use: (lease: Lease) => Effect.Effect<A, E | LockLost>) =>
    Effect.gen(function* () {
      const path = `${file}.lock`;
      const deadline = (yield* Clock.currentTimeMillis) + (yield* LockPatience);
      while (!(yield* Effect.mapError(tryAcquire(path), writeFailed(path)))) {
        if ((yield* Clock.currentTimeMillis) >= deadline) return yield* new LockTimeout({ path });
        yield* Effect.sleep(yield* Random.nextIntBetween(5, 30));
      }
      yield* Effect.forkScoped(Effect.interruptible(Effect.forever(Effect.delay(touch(path), heartbeatMs))));
      const confirm = Effect.mapError(isOurs(path), writeFailed(path)).pipe(
        Effect.flatMap((ours) => (ours ? Effect.void : new LockLost())),
      );
      yield* confirm;
      yield* removeTempFiles(fs, file);
      return yield* use({
        confirm,
        replace: (target, data, mode = 0o600) => replaceFile(fs, confirm, target, data, mode),
      });
    }).pipe(Effect.scoped);

  const withLock = <A, E>(file: string, use: (lease: Lease) => Effect.Effect<A, E | LockLost>) => {
    const attempt = (restarts: number): Effect.Effect<A, E | LockTimeout | WriteFailed> =>
      Effect.catchAll(hold(file, use), (error) => {
        if (!(error instanceof LockLost)) return Effect.fail<E | LockTimeout | WriteFailed>(error);
        return restarts < maxRestarts ? attempt(restarts + 1) : new LockTimeout({ path: `${file}.lock` });
      });
    return queueOf(`${pid}:${file}`).withPermits(1)(attempt(0)).pipe(Effect.withSpan("FileLock.withLock"));
  };

  return FileLock.of({ withLock });
});
