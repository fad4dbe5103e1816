import { mkdirSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "@effect/vitest";
import { poolName } from "../scripts/pool-name.mjs";
import { contents, record } from "./support/records.js";
import { sandbox } from "./support/sandbox.js";

it("shares a repository with no origin between its worktrees and subfolders", () => {
  const box = sandbox({ origin: "" });
  box.write("src/a.ts", "");
  box.commit();
  box.git("worktree", "add", "../linked");
  box.run(["remember", "From the worktree"], { cwd: join(box.root, "linked") });
  expect(contents(box.json(["list"], { cwd: join(box.cwd, "src") }))).toEqual(["From the worktree"]);
  expect(contents(JSON.parse(box.read(box.store)))).toEqual(["From the worktree"]);
});

it("scopes a folder outside git by its path, with or without git", () => {
  const box = sandbox();
  const cwd = join(box.root, "plain");
  mkdirSync(cwd);
  for (const env of [{}, { PATH: "" }]) {
    expect(box.json(["status"], { cwd, env })).toMatchObject({
      kind: "directory",
      file: expect.stringContaining(poolName(cwd)),
    });
  }
});

it.each([
  ["is missing", { PATH: "" }, "git could not be run"],
  ["calls the repository unsafe", { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" }, "safe.directory"],
])("says so when git %s", (_, env, message) => {
  expect(sandbox().run(["list"], { env })).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

it.each([
  ["is added", "", "add", "Nanocoder"],
  ["goes from SSH to HTTPS", "git@example.com:acme/shop.git", "set-url", "Nanocoder"],
  ["is renamed", "https://example.com/old-name/shop", "set-url", "us"],
])("points to the old pool when the origin %s", (_, origin, verb, savedBy) => {
  const box = sandbox({ origin });
  if (savedBy === "us") box.run(["remember", "Old fact"]);
  else box.write(box.store, JSON.stringify([record(1, "Old fact")]));
  box.git("remote", verb, "origin", "https://example.com/acme/shop");
  expect(box.json(["list"])).toEqual([]);
  for (const command of ["list", "status"])
    expect(box.run([command]).stderr).toContain(`nanocoder-memory import ${box.store}`);
});

it.each([
  "https://bot:FAKEtoken1@example.com/a.git",
  "https://FAKEtoken1@example.com/a.git",
  "https://example.com/a.git?t=FAKEtoken1",
])("never prints or stores the token of %s", (origin) => {
  const box = sandbox({ origin });
  box.run(["remember", "A fact"]);
  expect(box.json(["status"])).toMatchObject({ scope: "https://example.com/a.git", file: box.store, count: 1 });
  const files = readdirSync(dirname(box.store)).map((name) => box.read(join(dirname(box.store), name)));
  expect(JSON.stringify([box.run(["status"]), files])).not.toContain("FAKEtoken1");
});
