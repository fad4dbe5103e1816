import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "@effect/vitest";
import { Effect } from "effect";
import { recall } from "../src/index.js";
import { driftWarning, pathsNamedIn, resolvePaths } from "../src/rules/citations.js";
import { diskWith, record } from "./support/records.js";
import { sandbox } from "./support/sandbox.js";

const tracked = ["src/auth.ts", "src/index.ts", "lib/index.ts", "Makefile", "test", "app/(shop)/[id]/page.tsx"];

it.each([
  ["Tokens refresh in src/auth.ts.", ["src/auth.ts"]],
  ["See (`auth.ts:42`), ./lib/index.ts and the Makefile", ["src/auth.ts", "lib/index.ts", "Makefile"]],
  ["認証はauth.tsにある", ["src/auth.ts"]],
  ["Edit app/(shop)/[id]/page.tsx.", ["app/(shop)/[id]/page.tsx"]],
  ["index.ts has a test, as do /src/auth.ts, ../src/auth.ts and new.ts", []],
])("%j cites %j", (content, files) => {
  expect(resolvePaths(pathsNamedIn(content), tracked)).toEqual(files);
});

it("words the warning as Nanocoder does", () => {
  expect(driftWarning({ commit: "8c21a3f5d9", changed: ["a.ts", "b.ts", "c.ts", "d.ts"], deleted: ["old.ts"] })).toBe(
    "[WARNING: recorded at 8c21a3f, a.ts, b.ts, c.ts and 1 more have changed and old.ts has been deleted since. Verify before trusting.]",
  );
});

it("marks a memory whose file changes or goes, until it is confirmed", () => {
  const box = sandbox();
  box.write("src/auth.ts", "one\r\n");
  box.commit();
  const { memory } = box.json(["remember", "Tokens refresh in auth.ts."], { cwd: join(box.cwd, "src") });
  const commit = box.git("rev-parse", "HEAD");
  expect(memory.git).toEqual({
    commit,
    branch: "main",
    files: { "src/auth.ts": box.git("hash-object", "--no-filters", "src/auth.ts") },
  });
  expect(box.json(["list", "--stale"])).toEqual([]);

  box.write("src/auth.ts", "two\r\n");
  expect(box.json(["recall", "tokens"]).block).toContain(
    `- [WARNING: recorded at ${commit.slice(0, 7)}, src/auth.ts has changed since. Verify before trusting.] Tokens`,
  );
  box.run(["confirm", memory.id]);
  expect(box.json(["recall", "tokens"]).block).not.toContain("WARNING");
  rmSync(join(box.cwd, "src/auth.ts"));
  expect(box.run(["list", "--stale"]).stdout).toContain("src/auth.ts has been deleted since");
});

it("ignores a malformed citation, and one that leads out of the repository", async () => {
  const gits = [null, { files: 3 }, { commit: "abc", files: { "../x": "0", "/etc/x": "0" } }];
  const disk = diskWith(gits.map((git, at) => record(at, `auth ${at}`, { git })));
  const { block, memories } = await Effect.runPromise(Effect.provide(recall("auth"), disk.layer()));
  expect([memories.length, block.includes("WARNING")]).toEqual([3, false]);
});
