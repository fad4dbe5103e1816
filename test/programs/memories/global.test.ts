import { join } from "node:path";
import { expect, it } from "@effect/vitest";
import { contents } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";

const withBoth = () => {
  const box = sandbox();
  const own = box.json(["remember", "Reviews need two approvals."]).memory.id;
  const global = box.json(["remember", "--global", "Reviews need small diffs."]).memory.id;
  return { box, own, global };
};

it("recalls a global memory everywhere, and lets the project's win a tie", () => {
  const { box } = withBoth();
  expect(box.run(["recall", "reviews"], { cwd: box.env.HOME }).stdout).toContain("small diffs");
  expect(contents(box.json(["recall", "--limit", "1", "reviews"]).memories)).toEqual(["Reviews need two approvals."]);
});

it("finds ids in either pool, and touches the global one otherwise only with --global", () => {
  const { box, own, global } = withBoth();
  const counts = () => [box.json(["list"]).length, box.json(["list", "--global"]).length];
  box.run(["edit", global, "Reviews need tiny diffs."]);
  expect(box.json(["delete", own, global]).memories).toHaveLength(2);
  box.run(["restore", own, global]);
  expect(counts()).toEqual([1, 1]);
  expect(box.run(["export"]).stdout + box.run(["sync"]).stdout).not.toContain("diffs");
  expect(box.run(["sync", "--global"]).status).toBe(2);
  expect(box.run(["sync", "--global", "../mine.jsonl"]).stdout).toContain("tiny diffs");
  box.run(["edit", "--global", own]);
  box.run(["clear"]);
  expect(counts()).toEqual([0, 2]);
  box.run(["clear", "--global"]);
  expect(counts()).toEqual([0, 0]);
});

it.each(["global.json", "global.json/folder"])("recalls the project's memories past a damaged %s", (path) => {
  const box = sandbox();
  box.run(["remember", "Reviews need two approvals."]);
  box.write(join(box.env.NANOCODER_DATA_DIR, "memory", path), "[{oops");
  expect(box.run(["recall", "reviews"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("two approvals"),
    stderr: expect.stringContaining("global.json"),
  });
});
