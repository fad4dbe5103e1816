import { basename } from "node:path";
import { isPlatformError, type PlatformError } from "@effect/platform/Error";
import { type File, FileSystem } from "@effect/platform/FileSystem";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { globalValue } from "effect/GlobalValue";
import * as Layer from "effect/Layer";
import * as Option from "effect/Option";
import * as Schedule from "effect/Schedule";
import { Scope } from "effect/Scope";
import { LockLost, LockTimeout, WriteFailed } from "../../schema/errors.js";
import { FileLock, type Lease, lockPatience } from "../../services/FileLock.js";
import { Machine } from "../../services/Platform.js";
import { retryWhileBusy, tempFileFor, tempFilesOf } from "../platform/atomic-file.js";
import { codeOf, ifPresent, writeFailed } from "../platform/files.js";

const heartbeatMs = 2000;
const abandonedAfterMs = 10_000;
const maxRestarts = 50;
const polling = Schedule.jitteredWith(Schedule.spaced("15 millis"), { min: 0.3, max: 2 });

// Global, so that runtimes built separately, even from two copies of this package, take turns.
const queues = globalValue("nanocoder-memory/write-queues", () => new Map<string, Effect.Semaphore>());

const queueOf = (key: string): Effect.Semaphore => {
  const queue = queues.get(key) ?? Effect.unsafeMakeSemaphore(1);
  queues.set(key, queue);
  return queue;
};

/** Side files have their own locks, which this writer may also hold, so their claims must be kept. */
const isOtherLocksClaim = (file: string, temp: string): boolean =>
  basename(temp).includes(".lock.") && !basename(temp).startsWith(`${basename(file)}.lock.`);

const make = Effect.gen(function* () {
  const fs = yield* FileSystem;
  const machine = yield* Machine;
  const pid = String(machine.pid);

  /** A pid means nothing in another container, so each holder leaves a claim file named after its pid namespace. */
  const isHeldElsewhere = (path: string): Effect.Effect<boolean, PlatformError> =>
    Effect.map(tempFilesOf(fs, path), (claims) => claims.some((claim) => !claim.includes(`.${machine.pidSpace}.`)));

  const isAbandoned = Effect.fnUntraced(function* (path: string, lock: File) {
    const owner = Buffer.from(Option.getOrElse(yield* lock.readAlloc(32), () => []))
      .toString()
      .trim();
    const isDead = /^[1-9]\d*$/.test(owner) && !(yield* machine.isAlive(Number(owner)));
    if (isDead && !(yield* isHeldElsewhere(path))) return true;
    const touched = Option.getOrElse((yield* lock.stat).mtime, () => new Date(0)).getTime();
    // A future mtime counts too: a live owner would have touched the lock after the clock was set back.
    return Math.abs((yield* Clock.currentTimeMillis) - touched) > abandonedAfterMs;
  });

  const create = (path: string): Effect.Effect<boolean, PlatformError> =>
    Effect.flatMap(fs.open(path, { flag: "wx", mode: 0o600 }), (lock) =>
      Effect.tapError(lock.writeAll(Buffer.from(pid)), () => Effect.ignore(fs.remove(path))),
    ).pipe(Effect.as(true), Effect.scoped);

  // The takeover writes through the inspected handle, because removing the path could remove a newer owner's lock.
  const takeOver = (path: string): Effect.Effect<boolean, PlatformError | WriteFailed> =>
    Effect.gen(function* () {
      const isLink = yield* Effect.isSuccess(fs.readLink(path));
      if (isLink || ((yield* ifPresent(fs.stat(path)))?.type ?? "File") !== "File") {
        return yield* new WriteFailed({ path, reason: "it is a link or another thing that is no lock. Remove it." });
      }
      const lock = yield* ifPresent(fs.open(path, { flag: "r+" }));
      if (lock === undefined || !(yield* isAbandoned(path, lock))) return false;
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
  const tryAcquire = (path: string): Effect.Effect<boolean, PlatformError | WriteFailed, Scope> =>
    retryWhileBusy(create(path)).pipe(
      Effect.catchIf(
        (error) => codeOf(error) === "EEXIST",
        () => takeOver(path),
      ),
      Effect.tap((acquired) => (acquired ? Effect.addFinalizer(() => release(path)) : Effect.void)),
      Effect.uninterruptible,
    );

  /** Repeats until none is left, because the previous holder can make one more before it notices its claim is gone. */
  const removeRivalTempFiles = (file: string, claim: string): Effect.Effect<void, PlatformError> =>
    tempFilesOf(fs, file).pipe(
      Effect.map((files) => files.filter((other) => other !== claim && !isOtherLocksClaim(file, other))),
      Effect.tap((others) => Effect.forEach(others, (other) => ifPresent(retryWhileBusy(fs.remove(other))))),
      Effect.repeat({ until: (others) => others.length === 0 }),
      Effect.asVoid,
    );

  const acquire = (
    file: string,
    deadline: number,
  ): Effect.Effect<Lease, LockLost | LockTimeout | WriteFailed, Scope> => {
    const path = `${file}.lock`;
    const claim = tempFileFor(`${path}.${machine.pidSpace}`);
    const confirm = Effect.zipWith(fs.exists(claim), isOurs(path), (claimed, ours) => claimed && ours).pipe(
      Effect.mapError(writeFailed(path)),
      Effect.flatMap((holds) => (holds ? Effect.void : new LockLost())),
    );
    return Effect.gen(function* () {
      const schedule = Schedule.passthrough(
        Schedule.upTo(polling, Math.max(0, deadline - (yield* Clock.currentTimeMillis))),
      );
      const isAcquired = Effect.repeat(tryAcquire(path), { schedule, until: (acquired) => acquired });
      if (!(yield* isAcquired)) return yield* new LockTimeout({ path });
      yield* Effect.addFinalizer(() => Effect.ignore(Effect.retry(fs.remove(claim, { force: true }), { times: 2 })));
      yield* Effect.uninterruptible(fs.writeFileString(claim, "", { mode: 0o600 }));
      yield* Effect.forkScoped(Effect.interruptible(Effect.forever(Effect.delay(touch(path), heartbeatMs))));
      yield* confirm;
      yield* removeRivalTempFiles(file, claim);
      return { confirm } satisfies Lease;
    }).pipe(Effect.mapError((error) => (isPlatformError(error) ? writeFailed(path)(error) : error)));
  };

  const withLock = Effect.fn("FileLock.withLock")(function* <A, E, R>(
    file: string,
    use: (lease: Lease) => Effect.Effect<A, E | LockLost, R>,
  ) {
    // The wait in this process's queue counts too. A writer whose time is up still gets one try.
    const deadline = (yield* Clock.currentTimeMillis) + (yield* lockPatience);
    // Any lock that `use` takes gets only the patience that is left.
    const timeLeft = Effect.map(Clock.currentTimeMillis, (now) => Math.max(0, deadline - now));
    const scoped = (scope: Scope) =>
      Effect.flatMap(Effect.provideService(acquire(file, deadline), Scope, scope), (lease) =>
        Effect.flatMap(timeLeft, (left) => Effect.locally(use(lease), lockPatience, left)),
      );
    return yield* Effect.scopedWith(scoped).pipe(
      Effect.retry({ while: (error) => error instanceof LockLost, times: maxRestarts }),
      Effect.mapError((error): E | LockTimeout | WriteFailed =>
        error instanceof LockLost ? new LockTimeout({ path: `${file}.lock` }) : error,
      ),
      queueOf(`${machine.pidSpace}:${pid}:${file}`).withPermits(1),
    );
  });

  return FileLock.of({ withLock });
});

/** Nanocoder's lock protocol. docs/reference/storage.md says why a takeover cannot lose a write. */
export const layerPidFile: Layer.Layer<FileLock, never, FileSystem | Machine> = Layer.effect(FileLock, make);
