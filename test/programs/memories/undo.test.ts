import { describe, expect, it } from "@effect/vitest";
import { Effect } from "effect";
import {
  clearMemories,
  confirmMemory,
  deleteMemory,
  editMemory,
  importMemories,
  listMemories,
  propose,
  recall,
  remember,
  restoreMemory,
  toggleMemory,
} from "../../../src/index.js";
import { suggest } from "../../../src/programs/proposals/suggest.js";
import { simulatedMachine } from "../../support/processes.js";
import { contents, diskWith, record, records, storePath } from "../../support/records.js";

const test = (name, memories, body) =>
  it.live(name, () => {
    const disk = diskWith(memories);
    return Effect.provide(
      Effect.gen(() => body(disk)),
      disk.layer(),
    );
  });
const trash = Effect.map(listMemories({ deleted: true }), (all) =>
  all.map(({ content, deletedAs }) => [content, deletedAs]),
);
const pinned = (memories) => memories.map((memory) => ({ ...memory, pinned: true }));

describe("the trash", () => {
  test("undoes each operation in turn, back to the same records in the same order", records(4), function* () {
    yield* deleteMemory(["00000002", "00000003"]);
    yield* editMemory("00000001", { text: "Edited" });
    yield* clearMemories();
    expect(yield* trash).toEqual([
      ["Fact number2", "deleted"],
      ["Fact number3", "deleted"],
      ["Fact number1", "edited"],
      ["Edited", "cleared"],
      ["Fact number4", "cleared"],
    ]);
    yield* Effect.replicateEffect(restoreMemory(), 3);
    expect(yield* listMemories()).toEqual(records(4));
    expect((yield* restoreMemory())._tag).toBe("NothingToRestore");
    expect(contents((yield* restoreMemory("00000001")).memories)).toEqual(["Edited"]);
  });

  test("gives back an evicted memory without evicting another", records(500), function* () {
    yield* remember("The newcomer");
    expect((yield* restoreMemory("00000001")).memories).toEqual([record(1)]);
    expect(yield* listMemories()).toHaveLength(501);
  });

  test("makes no duplicate of a text that was saved again", records(1), function* () {
    yield* Effect.all([clearMemories(), remember("Fact number1")]);
    expect(yield* restoreMemory("00000001")).toMatchObject({
      memories: [],
      warnings: [expect.stringContaining("saved again")],
    });
  });

  test("passes over an operation that has nothing to bring back", records(2), function* () {
    yield* Effect.all([editMemory("00000001", { text: "Edited" }), deleteMemory("00000002"), remember("Fact number2")]);
    expect(yield* restoreMemory()).toMatchObject({ memories: [record(1)] });
    expect(contents(yield* listMemories())).toEqual(["Fact number1", "Fact number2"]);
  });

  test("keeps the last 2,000, but all of the latest operation", records(2100), function* () {
    yield* clearMemories();
    expect(yield* trash).toHaveLength(2100);
    yield* Effect.all([remember("Last"), clearMemories()]);
    const kept = yield* trash;
    expect([kept.length, kept[0][0], kept.at(-1)[0]]).toEqual([2000, "Fact number102", "Last"]);
  });

  test("is salvaged when damaged, and left alone when from a newer version", records(3), function* (disk) {
    const path = `${storePath}.trash`;
    yield* deleteMemory("00000001");
    disk.write(path, disk.files()[path].slice(0, -3));
    yield* deleteMemory("00000002");
    expect(yield* trash).toHaveLength(2);
    disk.write(path, '{"version":2}');
    expect((yield* Effect.flip(clearMemories())).message).toContain("Upgrade");
    expect([disk.files()[path], (yield* listMemories()).length]).toEqual(['{"version":2}', 1]);
  });
});

describe("purge", () => {
  const text = 'We always keep the "zebra" ledger offline.';
  for (const [name, purge] of [
    ["delete", deleteMemory("00000001", { purge: true })],
    ["clear", clearMemories({ purge: true })],
  ]) {
    it.live(`${name} leaves the text in no file, though it was trashed, edited, proposed and copied aside`, () => {
      const { volume, spawn } = simulatedMachine([]);
      return Effect.gen(function* () {
        yield* Effect.all([propose([{ role: "user", content: text }]), suggest(text)]);
        volume.writeFileSync(storePath, JSON.stringify([record(1, text), record(2), record(3, text)]).slice(0, -90));
        yield* Effect.all([editMemory("00000001", { text: "The zebra ledger moved." }), deleteMemory("00000001")]);
        expect(Object.values(volume.toJSON()).filter((data) => data?.includes("zebra"))).toHaveLength(4);
        yield* purge;
        expect(JSON.stringify(volume.toJSON())).not.toContain("zebra");
        expect(yield* listMemories()).toEqual(name === "delete" ? [record(2)] : []);
      }).pipe(spawn().run);
    });
  }
});

describe("edit", () => {
  test("changes text or category in place", [record(1, "Old", { extra: 1 }), record(2)], function* () {
    yield* editMemory("00000001", { text: "Fixed a bug" });
    yield* editMemory("00000002", { category: "todo" });
    expect(yield* listMemories()).toMatchObject([
      record(1, "Fixed a bug", { extra: 1 }),
      record(2, undefined, { category: "todo" }),
    ]);
    expect((yield* editMemory("00000002", { text: "fixed a BUG" }))._tag).toBe("Duplicate");
    expect((yield* Effect.flip(editMemory("00000002", {})))._tag).toBe("BadUsage");
  });

  test("is refused while memory is off, as are restore, confirm and import", records(1), function* () {
    yield* toggleMemory;
    for (const program of [editMemory("0", { pin: true }), restoreMemory(), confirmMemory("0"), importMemories("[]")]) {
      expect((yield* Effect.flip(program))._tag).toBe("MemoryDisabled");
    }
  });
});

describe("pins", () => {
  test("go first into every block, once, outside the limit and inside the budget", ["Auth uses Clerk."], function* () {
    yield* remember("Use camelCase in auth.", { pin: true });
    const { warnings } = yield* remember(`Too long: ${"word ".repeat(300)}`, { pin: true });
    expect(warnings.join()).toContain("over half the budget");
    expect(contents((yield* recall("ok")).memories)).toEqual(["Use camelCase in auth."]);
    expect(contents((yield* recall("auth", { limit: 1 })).memories)).toEqual([
      "Use camelCase in auth.",
      "Auth uses Clerk.",
    ]);
  });

  test("are never evicted, and number at most 50", [...pinned(records(50)), ...records(500).slice(50)], function* () {
    expect((yield* remember("The newcomer")).evicted).toEqual([record(51)]);
    expect((yield* Effect.flip(remember("One more", { pin: true })))._tag).toBe("TooManyPins");
    expect((yield* Effect.flip(editMemory(record(60).id, { pin: true })))._tag).toBe("TooManyPins");
    expect((yield* editMemory("00000001", { pin: false })).memory).not.toHaveProperty("pinned");
    expect((yield* editMemory(record(60).id, { pin: true })).memory.pinned).toBe(true);
  });
});
