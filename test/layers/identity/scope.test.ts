import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "@effect/vitest";
import { poolName } from "../../../scripts/pool-name.mjs";
import { contents, record } from "../../support/records.js";
import { inTurn, sandbox } from "../../support/sandbox.js";

it("shares a repository with no origin between its worktrees and subfolders", async () => {
  const box = sandbox({ origin: "" });
  box.write("src/a.ts", "");
  box.commit();
  box.git("worktree", "add", "../linked");
  await box.run(["remember", "From the worktree"], { cwd: join(box.root, "linked") });
  expect(contents(await box.json(["list"], { cwd: join(box.cwd, "src") }))).toEqual(["From the worktree"]);
  expect(contents(JSON.parse(box.read(box.store)))).toEqual(["From the worktree"]);
});

it("scopes a folder outside git by its path, with or without git", async () => {
  const box = sandbox();
  const cwd = join(box.root, "plain");
  mkdirSync(cwd);
  for (const env of [{}, { PATH: "" }]) {
    expect(await box.json(["status"], { cwd, env })).toMatchObject({
      kind: "directory",
      file: expect.stringContaining(poolName(cwd)),
    });
  }
});

it.each([
  ["is missing", "empty", "git could not be run"],
  ["calls the repository unsafe", "bin", "safe.directory"],
])("says so when git %s", async (_, folder, message) => {
  const box = sandbox();
  // Git's own variables are not passed on, so a wrapper sets this one.
  const wrapper = `#!/bin/sh\nPATH='${box.env.PATH}' GIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec git "$@"\n`;
  box.write("../bin/git", wrapper, { mode: 0o755 });
  expect(await box.run(["list"], { env: { PATH: join(box.root, folder) } })).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

it.each([
  ["is added", "", "add", "Nanocoder"],
  ["goes from SSH to HTTPS", "git@example.com:acme/shop.git", "set-url", "Nanocoder"],
  ["is renamed", "https://example.com/old-name/shop", "set-url", "us"],
])("points to the old pool when the origin %s", async (_, origin, verb, savedBy) => {
  const box = sandbox({ origin });
  if (savedBy === "us") await box.run(["remember", "Old fact"]);
  else box.write(box.store, JSON.stringify([record(1, "Old fact")]));
  box.git("remote", verb, "origin", "https://example.com/acme/shop");
  expect(await box.json(["list"])).toEqual([]);
  for (const command of ["list", "status"])
    expect((await box.run([command])).stderr).toContain(`nanocoder-memory import ${box.store}`);
});

it.each([
  "https://bot:FAKEtoken1@example.com/a.git",
  "https://FAKEtoken1@example.com/a.git",
  "https://example.com/a.git?t=FAKEtoken1",
])("never prints or stores the token of %s", async (origin) => {
  const box = sandbox({ origin });
  await box.run(["remember", "A fact"]);
  expect(await box.json(["status"])).toMatchObject({ scope: "https://example.com/a.git", file: box.store, count: 1 });
  const files = readdirSync(dirname(box.store)).map((name) => box.read(join(dirname(box.store), name)));
  expect(JSON.stringify([await box.run(["status"]), files])).not.toContain("FAKEtoken1");
});

const prompt = async (box, cwd, session_id = "one") => {
  const input = JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id, cwd, prompt: "old fact" });
  return (await box.run(["hook", "claude"], { cwd, input })).stdout;
};
const folder = (...parts) => {
  mkdirSync(join(...parts), { recursive: true });
  return join(...parts);
};
const save = async (box, cwd = box.cwd) => {
  await box.run(["remember", "Old fact about a.ts"], { cwd });
  return (await box.json(["status"], { cwd })).file;
};
const renamed = (path) => {
  renameSync(path, `${path} 2`);
  return `${path} 2`;
};
const cloned = (box, origin) => {
  box.git("clone", ".", "../clone");
  box.git("-C", "../clone", "remote", "set-url", "origin", origin);
  return join(box.root, "clone");
};
const withSubmodule = (box) => {
  box.git("clone", ".", "../library");
  box.git("-c", "protocol.file.allow=always", "submodule", "add", join(box.root, "library"), "vendor/library");
  return join(box.cwd, "vendor/library");
};
const committed = (origin) => {
  const box = sandbox({ origin });
  box.write("a.ts", box.root);
  box.commit();
  return box;
};
const withPort = "ssh://git@example.com:2222/acme/shop.git";

// Each gives the pool that was saved to, and the folder from which it seems to have gone.
it.each([
  ["a rename", "", "moved or renamed", async (box) => [await save(box), renamed(box.cwd)]],
  [
    "a rename outside git",
    "",
    "moved or renamed",
    async (box) => [await save(box, folder(box.root, "a")), renamed(join(box.root, "a"))],
  ],
  [
    "a move to another disk",
    "",
    "moved or renamed",
    async (box) => {
      const pool = await save(box);
      cpSync(box.cwd, join(box.root, "far"), { recursive: true });
      rmSync(box.cwd, { recursive: true });
      return [pool, join(box.root, "far")];
    },
  ],
  [
    "a rename with no note",
    "",
    "this repository's commits",
    async (box) => {
      rmSync(`${await save(box)}.checkouts`);
      return [box.store, renamed(box.cwd)];
    },
  ],
  ["a submodule", undefined, "This is a submodule", async (box) => [await save(box), withSubmodule(box)]],
  ["a superproject", undefined, "The submodule", async (box) => [await save(box, withSubmodule(box)), box.cwd]],
  [
    "a subfolder outside git",
    "",
    "parent folder",
    async (box) => [await save(box, folder(box.root, "a")), folder(box.root, "a/b/c")],
  ],
  ["a clone with a port", undefined, "same remote", async (box) => [await save(box), cloned(box, withPort)]],
  [
    "a clone without the port",
    withPort,
    "same remote",
    async (box) => [await save(box), cloned(box, "https://example.com/acme/shop")],
  ],
  [
    "a version 1 note",
    withPort,
    "same remote",
    async (box) => {
      box.write(`${await save(box)}.checkouts`, JSON.stringify({ version: 1, checkouts: [box.cwd] }));
      return [box.store, cloned(box, "https://example.com/acme/shop")];
    },
  ],
  [
    "a second URL",
    undefined,
    "several URLs",
    async (box) => {
      await save(box);
      box.git("remote", "set-url", "--add", "origin", "https://example.org/mirror.git");
      return [box.store, box.cwd];
    },
  ],
])("points to the likely pool, with the reason: %s", async (_, origin, reason, arrange) => {
  const box = committed(origin);
  const [pool, cwd] = await arrange(box);
  const answer = JSON.parse(await prompt(box, cwd));
  expect(Object.keys(answer)).toEqual(["systemMessage"]);
  const printed = await inTurn(
    [["list"], ["status"], ["recall", "fact"]],
    async (args) => (await box.run(args, { cwd })).stderr,
  );
  for (const text of [answer.systemMessage, ...printed]) {
    expect(text).toContain(reason);
    expect(text).toContain(`nanocoder-memory import ${pool}`);
  }
});

it("tells each conversation once, and nobody after the import", async () => {
  const box = committed("");
  const [pool, cwd] = [await save(box), renamed(box.cwd)];
  expect(await inTurn(["one", "one", "two"], async (session) => (await prompt(box, cwd, session)) !== "")).toEqual([
    true,
    false,
    true,
  ]);
  await box.run(["import", pool], { cwd });
  expect(await box.run(["list"], { cwd })).toMatchObject({ stdout: expect.stringContaining("Old fact"), stderr: "" });
});

it("points an unrelated project nowhere, even at a path that another has left", async () => {
  const box = committed();
  await save(box);
  await save(box, box.env.HOME);
  const places = [folder(box.env.HOME, "plain"), cloned(box, "git@example.com:other/shop.git"), box.cwd];
  rmSync(box.cwd, { recursive: true });
  mkdirSync(box.cwd);
  box.git("init");
  for (const cwd of places) expect((await box.json(["status"], { cwd })).earlierPools).toEqual([]);
});

it.each([
  ["../backup.git", true],
  ["backup", true],
  ["/srv/backup.git", false],
  ["host:backup.git", false],
])("names a pool after the origin %s, or after the folder if that is relative", async (origin, isRelative) => {
  const box = sandbox({ origin });
  await box.run(["remember", "A fact"]);
  expect(existsSync(join(box.store, "..", poolName(isRelative ? box.cwd : origin)))).toBe(true);
});

it("neither waits on a FIFO nor writes through a link in the place of .checkouts", async () => {
  const box = sandbox();
  const note = `${await save(box)}.checkouts`;
  rmSync(note);
  symlinkSync(join(box.root, "target"), note);
  expect(box.runBinary(["remember", "Second"]).status).toBe(0);
  expect(existsSync(join(box.root, "target"))).toBe(false);
  rmSync(note);
  execFileSync("mkfifo", [note]);
  const options = { timeout: 20_000, killSignal: "SIGKILL" };
  expect(box.runBinary(["remember", "Third"], options).status).toBe(0);
  box.git("remote", "set-url", "origin", withPort);
  expect(box.runBinary(["list"], options)).toMatchObject({ status: 0, stderr: expect.stringContaining("3 memories") });
});
