import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import { Effect, Fiber, Layer, TestClock } from "effect";
import { openMemory, Pools, propose, Recall, recall, remember } from "../../../src/index.js";
import { inMemoryDisk } from "../../../src/testing.js";
import { simulatedMachine } from "../../support/processes.js";
import { contents, record, storePath } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";

const shop = () => {
  const box = sandbox();
  return {
    ...box,
    save: async (...args) => (await box.json(["remember", ...args])).memory.id,
    pools: async () => [contents(await box.json(["list"])), contents(await box.json(["list", "--global"]))],
  };
};
const fact = "Reviews need two approvals.";

describe("a move to the global pool", () => {
  it("changes nothing when it is refused", async () => {
    const box = shop();
    await box.save("--global", "Tabs are four wide.");
    const id = await box.save(fact);
    expect((await box.json(["edit", "--global", id, "Tabs are four wide."]))._tag).toBe("Duplicate");
    expect(await box.pools()).toEqual([[fact], ["Tabs are four wide."]]);
    expect(await box.json(["list", "--deleted"])).toEqual([]);
  });

  it("is where a later delete and restore leave the memory", async () => {
    const box = shop();
    const id = await box.save(fact);
    for (const args of [
      ["edit", "--global", id],
      ["delete", id],
      ["restore", id],
    ])
      await box.run(args);
    expect(await box.pools()).toEqual([[], [fact]]);
  });

  it("is undone whole, with its edit, by a bare restore", async () => {
    const box = shop();
    const id = await box.save(fact);
    await box.run(["edit", "--global", id, "Reviews need one approval."]);
    await box.run(["restore"]);
    expect(await box.pools()).toEqual([[fact], []]);
    await box.run(["delete", id]);
    expect((await box.json(["recall", "reviews"])).memories).toEqual([]);
  });

  it("leaves no text behind a purge of the global pool", async () => {
    const box = shop();
    await box.run(["edit", "--global", await box.save(fact)]);
    await box.run(["clear", "--global", "--purge"]);
    expect(box.read(`${box.store}.trash`)).not.toContain(fact);
  });

  it("is purged once", async () => {
    const box = shop();
    const id = await box.save(fact);
    await box.run(["edit", "--global", id]);
    expect((await box.json(["delete", "--purge", id])).memories).toHaveLength(1);
  });
});

it("says that a memory is global, with no warning", async () => {
  expect(await shop().run(["remember", "--global", fact])).toMatchObject({
    stdout: expect.stringContaining("It is global"),
    stderr: "",
  });
});

it("names a global and a project memory that may disagree", async () => {
  const box = shop();
  const texts = ["Install with npm.", "Install with pnpm, never npm."];
  await box.save("--global", texts[0]);
  expect((await box.run(["remember", texts[1]])).stderr).toMatch(/global memory.*Install with npm\./);
  expect((await box.json(["review"])).map(({ memories }) => contents(memories))).toEqual([texts]);
});

it("says that a delete uncovers the same text in the global pool", async () => {
  const box = shop();
  await box.save("--global", fact);
  expect((await box.run(["delete", await box.save(fact)])).stderr).toContain(
    "A global memory says the same, and is still recalled",
  );
});

it.effect("shows every pool to a replaced ranker", () =>
  Effect.gen(function* () {
    const everything = Effect.map(Pools, ({ visible }) => ({
      select: () =>
        Effect.flatMap(visible, (pools) => Effect.forEach(pools, ({ store }) => store.read)).pipe(
          Effect.map((all) => all.flatMap(({ memories }) => memories)),
          Effect.map((memories) => ({
            keywords: [],
            candidates: [],
            lines: memories.map((memory) => ({ memory, text: "- A line\n", tokens: 3, bytes: 9, fence: 3 })),
          })),
        ),
    }));
    const program = Effect.all([remember("Global.", { global: true }), remember("Own."), recall("the weather")]);
    const layer = inMemoryDisk().layer({ services: { recall: Layer.effect(Recall, everything) } });
    expect(contents((yield* Effect.provide(program, layer))[2].memories)).toEqual(["Own.", "Global."]);
  }),
);

it("blames the caller for a wrong argument, and not for a TypeError of the library's", async () => {
  const broken = Layer.succeed(Recall, { select: () => Effect.sync(() => undefined.lines) });
  const memory = await openMemory({ cwd: sandbox().cwd, services: { recall: broken } });
  await expect(memory.recall("auth")).rejects.toBeInstanceOf(TypeError);
  await expect(memory.remember(fact, { paths: 7 })).rejects.toMatchObject({ _tag: "BadUsage" });
});

it.effect("does not call a failed conversation callback an unreadable file", () =>
  Effect.gen(function* () {
    const layer = inMemoryDisk().layer({ conversation: () => Promise.reject(new Error("gone")) });
    const error = yield* Effect.flip(Effect.provide(propose(), layer));
    expect([error._tag, error.message]).toEqual(["HostUnsupported", expect.stringContaining("gone")]);
  }),
);

it.effect("gives ten writers of one process 15 seconds between them for a held lock", () =>
  Effect.gen(function* () {
    const { spawn, volume } = simulatedMachine([record(99)]);
    const [holder, writer] = [spawn(), spawn()];
    volume.writeFileSync(`${storePath}.lock`, String(holder.pid));
    const saves = Array.from({ length: 10 }, (_, at) => Effect.flip(remember(`Fact number${at}`)));
    const all = yield* Effect.fork(writer.run(Effect.all(saves, { concurrency: "unbounded" })));
    for (let second = 0; second < 17; second++) {
      volume.utimesSync(`${storePath}.lock`, second, second);
      yield* TestClock.adjust(1000);
    }
    expect((yield* Fiber.poll(all))._tag).toBe("Some");
    expect((yield* Fiber.join(all)).map(({ _tag }) => _tag)).toEqual(Array(10).fill("LockTimeout"));
  }),
);

it("names an unreadable global pool when an id is not found, and saves no global id as a text", async () => {
  const box = shop();
  const id = await box.save("--global", fact);
  expect((await box.run(["remember", id])).stderr).toContain("is a memory's id");
  const file = join(dirname(box.store), "global.json");
  rmSync(file);
  mkdirSync(file);
  expect((await box.run(["delete", id])).stderr).toContain("global.json");
});
