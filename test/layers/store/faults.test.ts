import { describe, expect, it } from "@effect/vitest";
import { Deferred, Effect, Exit, Fiber } from "effect";
import fc from "fast-check";
import {
  accept,
  clearMemories,
  confirmMemory,
  deleteMemory,
  editMemory,
  importMemories,
  listMemories,
  propose,
  readSettings,
  recall,
  remember,
  restoreMemory,
  setSetting,
} from "../../../src/index.js";
import { lockPatience } from "../../../src/services/FileLock.js";
import { fault, simulatedMachine } from "../../support/processes.js";
import { contents, record, records, storePath } from "../../support/records.js";
import { isExhaustive, runs } from "../../support/sweeps.js";

const proposing = propose([{ role: "user", content: "We always deploy on Monday." }]);
const writes = {
  remember: { program: remember("New") },
  "remember, evicting": { program: remember("New"), store: records(500) },
  "remember, on a damaged store": { program: remember("New"), store: JSON.stringify(records(3)).slice(0, -9) },
  delete: { program: deleteMemory("00000001") },
  purge: { program: deleteMemory("00000001", { purge: true }), purges: "Fact number1" },
  clear: { program: clearMemories() },
  restore: { program: restoreMemory(), setUp: editMemory("00000001", { text: "Edited" }) },
  edit: { program: editMemory("00000001", { text: "Edited" }) },
  confirm: { program: confirmMemory("00000001") },
  import: { program: importMemories(JSON.stringify([record(9)])) },
  propose: { program: proposing },
  accept: { program: accept(1), setUp: proposing },
  config: { program: setSetting("limit", 5), setUp: setSetting("limit", 3) },
};

const state = Effect.map(Effect.all([listMemories(), readSettings]), ([live, { limit }]) => [
  ...contents(live),
  limit.value,
]);

const outcome = Effect.all({ live: state, trash: Effect.map(listMemories({ deleted: true }), contents) });

/** The disk that a write starts from, and what is on it. */
const prepare = ({ store = records(3), setUp = Effect.void }) => {
  const { spawn, volume } = simulatedMachine(store);
  return Effect.map(spawn().run(Effect.zipRight(setUp, state)), (before) => ({ before, files: volume.toJSON() }));
};

/** Runs a write on a copy of `files`, with `kind` of fault at its nth file system call. */
const strike = (program, files, kind, nth) =>
  Effect.gen(function* () {
    const { spawn, alive, volume } = simulatedMachine([]);
    volume.fromJSON(files);
    let calls = 0;
    const victim = spawn(() =>
      Effect.suspend(() => {
        calls++;
        // A killed process makes no further call, so it cleans nothing up.
        if (kind === "a kill" ? calls < nth : calls !== nth) return Effect.void;
        return kind === "an interruption"
          ? Effect.zipRight(Fiber.interruptFork(fiber), Effect.yieldNow())
          : fault("ENOSPC");
      }),
    );
    const fiber = yield* Effect.fork(victim.run(program));
    const exit = yield* Fiber.await(fiber);
    alive.delete(victim.pid);
    return { exit, calls, volume, observe: spawn().run };
  });

/** Every call under `npm run test:slow`. Otherwise one, which differs by write and fault. */
const callsToStrike = (calls, seed) => {
  const step = isExhaustive ? 1 : calls;
  return Array.from({ length: calls }, (_, at) => at + 1).filter((nth) => (nth + seed * 11) % step === 0);
};

describe.each(Object.entries(writes))("%s", (name, write) => {
  for (const [at, kind] of ["a failure", "an interruption", "a kill"].entries()) {
    it.live(
      `is all or nothing, and loses nothing, with ${kind} at ${isExhaustive ? "every" : "a sampled"} file system call`,
      () =>
        Effect.gen(function* () {
          const { before, files } = yield* prepare(write);
          const { calls, observe } = yield* strike(write.program, files, kind, Infinity);
          const wanted = yield* observe(state);
          expect(calls).toBeGreaterThan(10);

          const check = ({ exit, volume }, where) =>
            Effect.gen(function* () {
              const { live, trash } = yield* outcome;
              expect(Exit.isSuccess(exit) ? [wanted] : [before, wanted], where).toContainEqual(live);
              expect(Exit.isFailure(exit) && JSON.stringify(exit.cause).includes('"Die"'), where).toBe(false);
              const kept = [...live, ...trash, write.purges];
              expect(
                before.slice(0, -1).filter((content) => !kept.includes(content)),
                where,
              ).toEqual([]);
              if (typeof write.store === "string") expect(Object.values(volume.toJSON()), where).toContain(write.store);

              const litter = Object.keys(volume.toJSON()).filter((path) => /\.(lock|tmp)$/.test(path));
              if (kind !== "a kill") expect(litter, where).toEqual([]);
              // A lock that was killed before it held a pid is abandoned only by age.
              for (const path of litter) if (volume.statSync(path).size === 0) volume.utimesSync(path, 0, 0);
              expect((yield* Effect.locally(remember("Next"), lockPatience, 0))._tag, where).toBe("Saved");
            });
          for (const nth of callsToStrike(calls, Object.keys(writes).indexOf(name) + at * 7)) {
            const struck = yield* strike(write.program, files, kind, nth);
            yield* struck.observe(check(struck, `${kind} at call ${nth}`));
          }
        }),
    );
  }
});

it.live("retries a rename that fails twice with EPERM", () =>
  Effect.gen(function* () {
    const { spawn, stored } = simulatedMachine([]);
    let failures = 0;
    yield* spawn((method) => (method === "rename" && failures++ < 2 ? fault("EPERM") : Effect.void)).run(
      remember("New"),
    );
    expect([failures, contents(stored())]).toEqual([3, ["New"]]);
  }),
);

for (const [code, method, cause] of [
  ["ENOSPC", "write", "the disk is full"],
  ["EROFS", "open", "read-only"],
]) {
  it.live(`names the cause and the path for ${code}, and still recalls`, () =>
    Effect.gen(function* () {
      const { spawn, volume } = simulatedMachine([record(1, "auth")]);
      const { run } = spawn((called) => (called === method ? fault(code) : Effect.void));
      const { message } = yield* Effect.flip(run(remember("New")));
      expect([
        message.includes(cause),
        message.includes(storePath),
        Object.keys(volume.toJSON()).filter((path) => path.startsWith(storePath)),
      ]).toEqual([true, true, [storePath]]);
      expect((yield* run(recall("auth"))).memories).toHaveLength(1);
    }),
  );
}

describe.each(["ours", "Nanocoder's"])("a holder that stops, loses its lock to %s, and wakes", (breaker) => {
  it.live("stores both saves, wherever it stopped", () =>
    Effect.gen(function* () {
      for (let nth = 1, reached = true; reached; nth += isExhaustive ? 1 : 5) {
        const { spawn, volume, stored } = simulatedMachine([]);
        const [stopped, resumed] = yield* Effect.replicateEffect(Deferred.make(), 2);
        let calls = 0;
        let stoppedAt = "";
        const sleeper = spawn((method) => {
          if (++calls !== nth) return Effect.void;
          stoppedAt = method;
          return Effect.zipRight(Deferred.succeed(stopped, true), resumed);
        });
        const fiber = yield* Effect.fork(sleeper.run(remember("Sleeper")));
        reached = yield* Effect.race(stopped, Effect.as(Fiber.join(fiber), false));
        const lock = `${storePath}.lock`;
        if (volume.existsSync(lock)) volume.utimesSync(lock, 0, 0);
        if (breaker === "ours") yield* spawn().run(remember("Other"));
        else {
          volume.rmSync(lock, { force: true });
          volume.writeFileSync(storePath, JSON.stringify([...stored(), record(1, "Other")]));
        }
        yield* Deferred.succeed(resumed, true);
        expect((yield* Fiber.join(fiber))._tag).toBe("Saved");
        // Nanocoder removes no temp file, so a stop between our last check and our rename can cost it its save.
        const exposed = breaker !== "ours" && stoppedAt === "rename";
        expect(contents(stored()).sort(), `call ${nth}`).toEqual(exposed ? ["Sleeper"] : ["Other", "Sleeper"]);
      }
    }),
  );
});

it("agrees with a model when processes interleave at random around a dead owner's lock", () => {
  const operation = fc.record({
    kind: fc.constantFrom("remember", "delete", "edit", "restore"),
    target: fc.integer({ min: 1, max: 3 }),
  });
  const programs = {
    remember: (target) => remember(`Shared ${target}`),
    delete: (target) => deleteMemory(record(target).id),
    edit: (target, at) => editMemory(record(target).id, { text: `Edit ${at}` }),
    restore: (target) => restoreMemory(record(target).id),
  };
  /** The model: live text by key, and each key's trashed texts. Gives the outcome's tag. */
  const step = ({ live, trash }, { kind, target }, at) => {
    const key = kind === "remember" ? `Shared ${target}` : target;
    const old = live.get(key);
    const trashed = trash.get(key) ?? [];
    if (kind === "remember") return old ? "AlreadySaved" : live.set(key, key) && "Saved";
    if (kind === "restore" ? trashed.length === 0 : !old) return "NotFound";
    trash.set(key, [...(kind === "restore" ? trashed.slice(0, -1) : trashed), ...(old ? [old] : [])]);
    if (kind === "delete") return live.delete(key) && "Deleted";
    live.set(key, kind === "edit" ? `Edit ${at}` : trashed.at(-1));
    return kind === "edit" ? "Edited" : "Restored";
  };
  const orders = (items) =>
    items.length === 0
      ? [[]]
      : items.flatMap((item) => orders(items.filter((other) => other !== item)).map((rest) => [item, ...rest]));

  return fc.assert(
    fc.asyncProperty(
      fc.array(operation, { minLength: 3, maxLength: 5 }),
      fc.infiniteStream(fc.nat(12)),
      async (operations, delays) => {
        const { spawn, volume, stored } = simulatedMachine(records(3));
        volume.writeFileSync(`${storePath}.lock`, "999");
        const dawdle = () => Effect.replicateEffect(Effect.yieldNow(), delays.next().value, { discard: true });
        const outcomes = await Effect.runPromise(
          Effect.all(
            operations.map(({ kind, target }, at) => spawn(dawdle).run(programs[kind](target, at))),
            { concurrency: "unbounded" },
          ),
        );
        const possible = orders([...operations.keys()]).map((order) => {
          const model = { live: new Map([1, 2, 3].map((n) => [n, `Fact number${n}`])), trash: new Map() };
          const tags = [];
          for (const at of order) tags[at] = step(model, operations[at], at);
          return { tags, live: [...model.live.values()].sort() };
        });
        expect(possible).toContainEqual({ tags: outcomes.map(({ _tag }) => _tag), live: contents(stored()).sort() });
      },
    ),
    { seed: 4, numRuns: runs(100) },
  );
});
