import { join } from "node:path";
import { expect, it } from "@effect/vitest";
import { Effect } from "effect";
import { clearMemories, exportMemories, importMemories, listMemories } from "../../../src/index.js";
import { contents, diskWith, record, records } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";

const run = (program, disk) => Effect.runPromise(Effect.provide(program, disk.layer()));
const importing = (memories) => importMemories(JSON.stringify(memories));

it("exports the same bytes whatever the order, and imports them back whole", async () => {
  const disk = diskWith([record(2, "Two", { b: 1, a: { d: 1, c: 2 } }), record(1)]);
  const exported = await run(exportMemories(), disk);
  expect(await run(exportMemories(), diskWith([record(1), { a: { c: 2, d: 1 }, b: 1, ...record(2, "Two") }]))).toBe(
    exported,
  );
  await run(Effect.zipRight(clearMemories(), importMemories(exported)), disk);
  expect(await run(exportMemories(), disk)).toBe(exported);
});

it("exports Markdown with cues", async () => {
  const disk = diskWith([
    record(1, "Use `a_b`, not <a>", { pinned: true }),
    record(2, "Later", { category: "architecture" }),
  ]);
  expect(await run(exportMemories("markdown"), disk)).toBe(
    "- Use `a_b`, not <a> <!-- pin: true -->\n- Later <!-- category: architecture -->",
  );
});

it("takes the later version of an id, and no text twice", async () => {
  const later = { updatedAt: "2026-01-01T00:00:00.000Z" };
  const disk = diskWith([record(1, "Old"), record(2, "Mine", later), record(3, "Same")]);
  const outcome = await run(
    importing([record(4, "Old"), record(1, "New", later), record(2, "Theirs"), record(5, "same")]),
    disk,
  );
  expect(outcome).toMatchObject({ added: [{ content: "Old" }], updated: [{ content: "New" }], unchanged: 2 });
  expect(contents(await run(listMemories(), disk))).toEqual(["New", "Mine", "Same", "Old"]);
});

it.each([
  ["distinct times", (memory) => memory, ["Fact number3", "Fact number4"], 2],
  ["equal times", (memory) => ({ ...memory, timestamp: record(1).timestamp }), [], 4],
])("says what went past the cap, and is idempotent there: %s", async (_, timed, evicted, leftOut) => {
  const all = records(504).map(timed);
  const disk = diskWith(all.slice(2, 10));
  const outcome = await run(importing(all), disk);
  expect(contents(outcome.evicted)).toEqual(evicted);
  for (const text of evicted) expect(outcome.warnings.join()).toContain(text);
  expect(outcome.refused.map(({ reason }) => reason)).toEqual(Array(leftOut).fill(expect.stringContaining("older")));
  const files = disk.files();
  expect(await run(importing(all), disk)).toMatchObject({ added: [], updated: [], evicted: [] });
  expect(disk.files()).toEqual(files);
});

it("holds an import to the limit on pins, and refuses a file with no memories", async () => {
  const disk = diskWith();
  const { added } = await run(importing(records(52).map((memory) => ({ ...memory, pinned: true }))), disk);
  expect([added.length, added.filter(({ pinned }) => pinned).length]).toEqual([52, 50]);
  expect((await run(Effect.flip(importMemories("# Notes")), disk)).message).toContain("propose --from");
  expect((await run(Effect.flip(importMemories("\n")), disk)).message).toContain("holds no memories");
  expect((await run(importMemories("[]"), disk))._tag).toBe("Imported");
});

it("lets a team share memory through a committed export, and only when asked", async () => {
  const [one, two] = [sandbox(), sandbox()];
  const share = async (box) => {
    box.write("project-memory.json", (await box.run(["export"])).stdout);
    box.commit();
  };
  const { memory } = await one.json(["remember", "Deploys go to eu-west-1"]);
  await share(one);
  two.git("clone", one.cwd, "../clone");
  const inClone = (...args) => two.run(args, { cwd: join(two.root, "clone") });
  expect((await inClone("recall", "deploys")).stdout).toBe("");
  await inClone("import", "project-memory.json");
  expect((await inClone("recall", "deploys")).stdout).toContain("eu-west-1");

  await one.run(["edit", memory.id, "Deploys go to us-east-2"]);
  await share(one);
  two.git("-C", "../clone", "pull", "--ff-only");
  await inClone("import", "project-memory.json");
  expect((await inClone("export")).stdout).toBe(one.read("project-memory.json"));
});
