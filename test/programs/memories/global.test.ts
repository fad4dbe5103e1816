import { join } from "node:path";
import { expect, it } from "@effect/vitest";
import { inMemoryCli } from "../../support/in-memory-cli.js";
import { contents } from "../../support/records.js";

const withBoth = async () => {
  const box = inMemoryCli();
  const own = (await box.json(["remember", "Reviews need two approvals."])).memory.id;
  const global = (await box.json(["remember", "--global", "Reviews need small diffs."])).memory.id;
  return { box, own, global };
};

it("recalls a global memory everywhere, and lets the project's win a tie", async () => {
  const { box } = await withBoth();
  expect((await box.run(["recall", "reviews"], { cwd: "/elsewhere" })).stdout).toContain("small diffs");
  expect(contents((await box.json(["recall", "--limit", "1", "reviews"])).memories)).toEqual([
    "Reviews need two approvals.",
  ]);
});

it("finds ids in either pool, and touches the global one otherwise only with --global", async () => {
  const { box, own, global } = await withBoth();
  const counts = async () => [(await box.json(["list"])).length, (await box.json(["list", "--global"])).length];
  await box.run(["edit", global, "Reviews need tiny diffs."]);
  expect((await box.json(["delete", own, global])).memories).toHaveLength(2);
  await box.run(["restore", own, global]);
  expect(await counts()).toEqual([1, 1]);
  expect(contents(JSON.parse((await box.run(["export"])).stdout))).toEqual(["Reviews need two approvals."]);
  expect(contents(JSON.parse((await box.run(["export", "--global"])).stdout))).toEqual(["Reviews need tiny diffs."]);
  await box.run(["edit", "--global", own]);
  await box.run(["clear"]);
  expect(await counts()).toEqual([0, 2]);
  await box.run(["clear", "--global"]);
  expect(await counts()).toEqual([0, 0]);
});

it.each(["global.json", "global.json/folder"])("recalls the project's memories past a damaged %s", async (path) => {
  const box = inMemoryCli();
  await box.run(["remember", "Reviews need two approvals."]);
  box.write(join(box.store, "..", path), "[{oops");
  expect(await box.run(["recall", "reviews"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("two approvals"),
    stderr: expect.stringContaining("global.json"),
  });
});
