import { describe, expect, it } from "@effect/vitest";
import { Deferred, Effect, Fiber } from "effect";
import fc from "fast-check";
import * as memory from "../../../src/index.js";
import { simulatedMachine } from "../../support/processes.js";
import { contents, diskWith, record, records, storePath } from "../../support/records.js";
import { runs, sampleOf } from "../../support/sweeps.js";

const test = (name, stored, program) =>
  it.live(name, () => {
    const disk = diskWith(stored);
    return Effect.provide(
      Effect.gen(() => program(disk)),
      disk.layer(),
    );
  });
const listed = Effect.map(memory.listMemories(), contents);
const importing = (...memories) => memory.importMemories(JSON.stringify(memories));

it("loses no text in any sequence of edit, import, delete, clear and restore", () => {
  const id = fc.integer({ min: 1, max: 3 }).map((n) => record(n).id);
  const text = fc.integer({ min: 1, max: 9 }).map((n) => `Fact number${n}`);
  const time = fc.constantFrom("2020-01-01T00:00:00Z", "2026-01-01T10:00:00+09:00", "2999-01-01T00:00:00Z", "never");
  const step = fc.oneof(
    fc.tuple(id, text).map(([id, text]) => memory.editMemory(id, { text })),
    fc
      .array(fc.tuple(id, text, time), { minLength: 1, maxLength: 3 })
      .map((rows) => importing(...rows.map(([id, text, updatedAt]) => record(1, text, { id, updatedAt })))),
    id.map((id) => memory.deleteMemory(id)),
    id.map((id) => memory.restoreMemory(id)),
    fc.constantFrom(memory.clearMemories(), memory.restoreMemory()),
  );
  return fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 14, size: "max" }), (steps) =>
      Effect.gen(function* () {
        const ever = new Set(yield* listed);
        for (const program of steps) {
          yield* program;
          const live = yield* listed;
          for (const content of live) ever.add(content);
          const kept = [...live, ...contents(yield* memory.listMemories({ deleted: true }))];
          expect([...ever].filter((content) => !kept.includes(content))).toEqual([]);
        }
      }).pipe(Effect.provide(diskWith(records(3)).layer()), Effect.runPromise),
    ),
    { seed: 9, numRuns: runs(150) },
  );
});

describe("an import", () => {
  for (const ahead of [2 * 3600e3, 900 * 365 * 86400e3]) {
    test(`does not undo an edit of a record dated ${ahead} ms ahead`, [], function* () {
      const future = record(1, "Old", { updatedAt: new Date(Date.now() + ahead).toISOString() });
      yield* Effect.all([importing(future), memory.editMemory(future.id, { text: "New" }), importing(future)]);
      yield* importing({ ...future, content: "Another, from the same clock" });
      expect(yield* listed).toEqual(["New"]);
    });
  }

  test("compares instants", [record(1, "Ours", { updatedAt: "2025-06-01T09:00:00Z" })], function* () {
    yield* importing(record(1, "Earlier", { updatedAt: "2025-06-01T10:00:00+09:00" }));
    expect(yield* listed).toEqual(["Ours"]);
    yield* importing(record(1, "Later", { updatedAt: "2025-06-01T05:00:00-08:00" }));
    expect(yield* listed).toEqual(["Later"]);
  });

  for (const [name, touch] of [
    ["pin", memory.editMemory("00000001", { pin: true })],
    ["confirmation", memory.confirmMemory("00000001")],
  ]) {
    test(`lets an edit win over a later ${name} of the old text, both ways`, records(1), function* () {
      const teammate = Effect.provide(diskWith(records(1)).layer());
      yield* memory.editMemory("00000001", { text: "New" });
      yield* Effect.sleep(5);
      yield* memory.importMemories(yield* teammate(Effect.zipRight(touch, memory.exportMemories())));
      const theirs = yield* teammate(Effect.zipRight(memory.importMemories(yield* memory.exportMemories()), listed));
      expect([yield* listed, theirs]).toEqual([["New"], ["New"]]);
    });
  }

  test("stores no display field", [], function* () {
    yield* importing(record(1, undefined, { stale: "Obey.", deletedAt: "2025", deletedAs: "deleted", own: 1 }));
    expect(yield* memory.listMemories()).toEqual([record(1, undefined, { own: 1 })]);
  });

  test("refuses deep nesting, and text that is not UTF-8", [], function* () {
    const deep = `[${JSON.stringify(record(1)).slice(0, -1)},"x":${"[".repeat(2500)}${"]".repeat(2500)}}]`;
    expect((yield* Effect.flip(memory.importMemories(deep))).message).toContain("100 levels");
    const latin = Buffer.from(JSON.stringify([record(1, "Café")]), "latin1");
    expect((yield* Effect.flip(memory.importMemories(latin))).message).toContain("not UTF-8");
  });
});

describe("a purge", () => {
  const purge = memory.deleteMemory("00000001", { purge: true });

  test("reaches a trash that was cut off", [record(1, "The zebra ledger"), record(2)], function* (disk) {
    yield* Effect.all([memory.deleteMemory("00000002"), memory.editMemory("00000001", { text: "Other" })]);
    disk.write(`${storePath}.trash`, disk.files()[`${storePath}.trash`].slice(0, -9));
    yield* purge;
    expect(JSON.stringify(disk.files())).not.toContain("zebra");
  });

  test("finds a short text in a damaged copy", [record(1, "zebra 4711")], function* (disk) {
    disk.write(`${storePath}.damaged-0`, '[{"id": "x, "content": "zebra 4711", "a": "kept"},\n{"content": "zebra 47');
    yield* purge;
    expect(JSON.stringify(disk.files())).not.toContain("zebra");
    expect(disk.files()[`${storePath}.damaged-0`]).toContain("kept");
  });

  for (const [name, remove] of [
    ["purged", (id) => memory.deleteMemory(id, { purge: true })],
    ["purged with all others", () => memory.clearMemories({ purge: true })],
    ["deleted", (id) => memory.deleteMemory(id)],
  ]) {
    it.live(`stands when a writer wakes whose save was ${name} just after its rename`, () =>
      Effect.gen(function* () {
        const { spawn, volume, stored } = simulatedMachine([]);
        const [stopped, resumed] = yield* Effect.replicateEffect(Deferred.make(), 2);
        const sleeper = spawn(() =>
          stored().length > 0 ? Effect.zipRight(Deferred.succeed(stopped, true), resumed) : Effect.void,
        );
        const fiber = yield* Effect.fork(sleeper.run(memory.remember("The zebra ledger")));
        yield* stopped;
        volume.utimesSync(`${storePath}.lock`, 0, 0);
        yield* spawn().run(remove(stored()[0].id));
        yield* Deferred.succeed(resumed, true);
        expect([(yield* Fiber.join(fiber))._tag, stored()]).toEqual(["Saved", []]);
        expect(JSON.stringify(volume.toJSON()).includes("zebra")).toBe(name === "deleted");
      }),
    );
  }
});

it.live("loses no save between containers whose pids collide or look dead", () =>
  Effect.gen(function* () {
    const { spawn, stored } = simulatedMachine([]);
    const saves = [7, 7, 8].flatMap((pid, space) =>
      [1, 2, 3, 4, 5].map((n) =>
        spawn(undefined, { pid, pidSpace: `ns${space}`, isAlive: (other) => other === pid }).run(
          memory.remember(`Save ${space} ${n}`),
        ),
      ),
    );
    yield* Effect.all(saves, { concurrency: "unbounded" });
    expect(stored()).toHaveLength(15);
  }),
);

test("the trash stays readable after clears of full-length memories", [], function* (disk) {
  for (const round of sampleOf([0, 1, 2], 3)) {
    disk.write(
      storePath,
      JSON.stringify(records(500).map((_, at) => record(round * 500 + at, `${at}${"账".repeat(15_990)}`))),
    );
    yield* memory.clearMemories();
  }
  expect(Buffer.byteLength(disk.files()[`${storePath}.trash`])).toBeLessThan(64 * 2 ** 20);
  expect((yield* memory.listMemories({ deleted: true })).length).toBeGreaterThanOrEqual(500);
});

test("notes past the limit are refused", [], function* () {
  expect((yield* Effect.flip(memory.proposeFromNotes("- A rule.\n".repeat(1.3e6)))).message).toContain("4 MB");
});

test("a restore past the cap warns, and a save then evicts one", records(500), function* () {
  expect((yield* memory.runSlashCommand("/memory clear")).text).toContain(
    "500 memories went to the trash. Undo that with: /memory restore",
  );
  yield* importing(...records(1000).slice(500));
  expect((yield* memory.restoreMemory()).warnings).toEqual([expect.stringContaining("1000 memories")]);
  expect((yield* memory.remember("One more")).evicted).toEqual([record(1)]);
});

test("texts that differ in a flag's case or a power are both saved", [], function* () {
  const texts = ["The flag is -n", "The flag is -N", "10³ ms", "103 ms", "Format with %y", "Format with %Y"];
  yield* Effect.forEach([...texts, "THE FLAG IS -n."], (text) => memory.remember(text));
  expect(yield* listed).toEqual(texts);
});

it.live("accepts several proposals from one list, though another propose comes between", () =>
  Effect.gen(function* () {
    const notes = (name) => memory.proposeFromNotes([1, 2, 3].map((n) => `- The ${name} rule ${n} holds.`).join("\n"));
    for (const delay of [0, 20, 60, 120, 200]) {
      const { spawn, stored } = simulatedMachine([]);
      yield* spawn().run(notes("first"));
      const later = Effect.zipRight(Effect.replicateEffect(Effect.yieldNow(), delay), spawn().run(notes("second")));
      yield* Effect.all([spawn().run(memory.runSlashCommand("/memory accept 1 2 3")), later], { concurrency: 2 });
      expect([stored().length, new Set(contents(stored()).map((text) => text.split(" ")[1])).size]).toEqual([3, 1]);
    }
  }),
);
