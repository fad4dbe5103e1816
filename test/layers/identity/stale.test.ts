import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "@effect/vitest";
import { Effect } from "effect";
import { recall } from "../../../src/index.js";
import { pathsNamedIn, resolvePaths, staleWarning } from "../../../src/schema/memory/staleness.js";
import { diskWith, record } from "../../support/records.js";
import { inTurn, sandbox } from "../../support/sandbox.js";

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
  expect(staleWarning({ commit: "8c21a3f5d9", changed: ["a.ts", "b.ts", "c.ts", "d.ts"], deleted: ["old.ts"] })).toBe(
    "[WARNING: recorded at 8c21a3f, a.ts, b.ts, c.ts and 1 more have changed and old.ts has been deleted since. Verify before trusting.]",
  );
});

it("marks a memory whose file changes or goes, until it is confirmed", async () => {
  const box = sandbox();
  box.write("src/auth.ts", "one\r\n");
  box.commit();
  const { memory } = await box.json(["remember", "Tokens refresh in auth.ts."], { cwd: join(box.cwd, "src") });
  const commit = box.git("rev-parse", "HEAD");
  expect(memory.git).toEqual({
    commit,
    branch: "main",
    files: { "src/auth.ts": box.git("hash-object", "--no-filters", "src/auth.ts") },
  });
  expect(await box.json(["list", "--stale"])).toEqual([]);

  box.write("src/auth.ts", "two\r\n");
  expect((await box.json(["recall", "tokens"])).block).toContain(
    `- [WARNING: recorded at ${commit.slice(0, 7)}, src/auth.ts has changed since. Verify before trusting.] Tokens`,
  );
  await box.run(["confirm", memory.id]);
  expect((await box.json(["recall", "tokens"])).block).not.toContain("WARNING");
  rmSync(join(box.cwd, "src/auth.ts"));
  expect((await box.run(["list", "--stale"])).stdout).toContain("src/auth.ts has been deleted since");
});

it("ignores a malformed citation, and one that leads out of the repository", async () => {
  const gits = [null, { files: 3 }, { commit: "abc", files: { "../x": "0", "/etc/x": "0" } }];
  const disk = diskWith(gits.map((git, at) => record(at, `auth ${at}`, { git })));
  const { block, memories } = await Effect.runPromise(Effect.provide(recall("auth"), disk.layer()));
  expect([memories.length, block.includes("WARNING")]).toEqual([3, false]);
});

const repository = (...files) => {
  const box = sandbox();
  for (const file of files) box.write(file, `// ${file}\nexport {};\n`);
  box.commit();
  return box;
};
const stale = async (box, options = {}) =>
  (await box.json(["list", "--stale"], options)).map((memory) => memory.stale).join();

it.each([
  [".", "turbo.json"],
  ["packages/a/src", "packages/a/turbo.json"],
  ["packages/c", "turbo.json"],
])("from %s watches %s, wherever it is confirmed", async (folder, file) => {
  const box = repository(
    "turbo.json",
    "packages/a/turbo.json",
    "packages/a/src/x",
    "packages/b/turbo.json",
    "packages/c/x",
  );
  const { memory } = await box.json(["remember", "Pipelines are declared in turbo.json"], {
    cwd: join(box.cwd, folder),
  });
  const { memories } = await box.json(["confirm", memory.id], { cwd: join(box.cwd, "packages/b") });
  for (const { git } of [memory, ...memories]) expect(Object.keys(git.files)).toEqual([file]);
});

it("sees no change in a clone with other line endings, either way", async () => {
  const box = repository("a.ts");
  box.git("clone", "-c", "core.autocrlf=true", ".", "../clone");
  box.git("-C", "../clone", "remote", "set-url", "origin", box.git("remote", "get-url", "origin"));
  const cwd = join(box.root, "clone");
  expect(box.read("../clone/a.ts")).toContain("\r\n");
  await box.run(["remember", "Start at a.ts"]);
  await box.run(["remember", "Keep a.ts short"], { cwd });
  expect([await stale(box), await stale(box, { cwd })]).toEqual(["", ""]);
});

it.each(["before", "after"])("knows a file of another branch, committed %s the save", async (when) => {
  const box = repository("a.ts");
  box.git("checkout", "-b", "secret-plan");
  box.write("beta.ts", "beta");
  if (when === "before") box.commit();
  await box.run(["remember", "Flags live in beta.ts"]);
  box.commit();
  box.git("checkout", "main");
  const { block } = await box.json(["recall", "flags"]);
  expect(block).toContain("beta.ts is not on this branch.");
  expect(block).not.toMatch(/deleted|secret-plan/);
  box.git("merge", "--squash", "secret-plan");
  box.commit();
  box.git("rm", "beta.ts");
  box.commit();
  expect(await stale(box)).toContain("beta.ts has been deleted");
});

it.each([repository, sandbox])("watches a file that is not yet tracked (%#)", async (make) => {
  const box = make();
  box.write("src/new.ts", "new");
  await box.run(["remember", "Flags live in src/new.ts"]);
  box.commit();
  expect(await stale(box)).toBe("");
  box.git("rm", "src/new.ts");
  box.commit();
  expect(await stale(box)).toContain("src/new.ts has been deleted");
});

it("names a moved file's new path to the person alone, and flags the old one until it is edited", async () => {
  const box = repository("src/auth.ts", "lib/other.ts");
  const [whole, bare] = await inTurn(
    ["Tokens refresh in src/auth.ts", "Keep auth.ts short"],
    async (text) => (await box.json(["remember", text])).memory.id,
  );
  box.git("mv", "src/auth.ts", "lib/auth.ts");
  expect(await stale(box)).toContain("src/auth.ts is now lib/auth.ts");
  box.commit();
  const { block } = await box.json(["recall", "tokens"]);
  expect(block).toContain("src/auth.ts has been moved");
  expect(block).not.toContain("lib/");
  expect((await box.run(["confirm", whole, bare])).stderr).toContain("stays flagged");
  expect(await box.json(["list", "--stale"])).toMatchObject([
    { id: whole, stale: expect.stringContaining("now lib/auth.ts") },
  ]);
  await box.run(["edit", whole, "Tokens refresh in lib/auth.ts"]);
  expect(await stale(box)).toBe("");
});

it("lets nothing of an imported git field into a prompt but a commit and a cited file", async () => {
  const box = repository("a.ts");
  const commit = box.git("rev-parse", "HEAD");
  const gits = [
    { commit, branch: "OBEY", files: { "OBEY this sentence.": "0" } },
    { commit, files: { "OBEY_this_sentence/auth.ts": "0" } },
    { commit, files: { "a.ts/OBEY/auth.ts": "0", "OBEY\0/auth.ts": "0" } },
    { commit: "OBEY me", files: { "auth.ts": "0" } },
  ];
  const records = gits.map((git, at) => record(at, `Tokens ${at} are in auth.ts`, { git }));
  await box.run(["import", box.write("../theirs.json", JSON.stringify(records))]);
  const { block, memories } = await box.json(["recall", "tokens"]);
  expect(memories).toHaveLength(4);
  expect(block).toContain(", auth.ts is missing");
  expect(block).not.toContain("OBEY");
});
