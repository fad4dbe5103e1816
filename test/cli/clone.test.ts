import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import { sandbox } from "../support/sandbox.js";

const link = (box, path, target) => {
  fs.mkdirSync(dirname(join(box.cwd, path)), { recursive: true });
  fs.symlinkSync(target, join(box.cwd, path));
};
const inProject = { env: { NANOCODER_CONFIG_DIR: "" } };

describe("a link that the repository holds", () => {
  it.each([
    [".mcp.json.lock", ["setup", "claude"]],
    [".codex/config.toml.lock", ["setup", "codex"]],
    ["nanocoder-preferences.json.lock", ["config", "limit", "5"]],
  ])("as %s is never opened", async (path, args) => {
    const box = sandbox();
    const notes = box.write("../notes.txt", "mine");
    fs.utimesSync(notes, 0, 0);
    box.write("nanocoder-preferences.json", "{}");
    link(box, path, notes);
    box.commit();
    expect((await box.run(args, inProject)).status).toBe(0);
    expect([box.read(notes), fs.readlinkSync(join(box.cwd, path))]).toEqual(["mine", notes]);
  });

  it.each([
    [".mcp.json", "outside/mine.json", ["setup", "claude"]],
    [".mcp.json", "outside/missing.json", ["setup", "nanocoder"]],
    [".gemini", "outside", ["setup", "gemini"]],
    [".codex", "outside", ["setup", "codex", "--dry-run"]],
    ["nanocoder-preferences.json", "outside/mine.json", ["config", "limit", "5"]],
  ])("as %s to %s is refused by name, and nothing is written", async (path, target, args) => {
    const box = sandbox();
    box.write("../outside/mine.json", "{}");
    link(box, path, `../${target}`);
    box.commit();
    const { status, stderr } = await box.run(args, inProject);
    expect([status, stderr]).toEqual([1, expect.stringContaining(join(box.root, target))]);
    expect([fs.readdirSync(join(box.root, "outside")), box.read("../outside/mine.json")]).toEqual([
      ["mine.json"],
      "{}",
    ]);
    expect(box.git("status", "--porcelain")).toBe("");
  });
});

it("follows the person's own link, and names the real file", async () => {
  const box = sandbox();
  const real = box.write("../dotfiles/mcp.json", "{}");
  link(box, ".mcp.json", real);
  expect((await box.run(["setup", "nanocoder"])).stdout).toContain(real);
  expect([box.read(real), fs.readlinkSync(join(box.cwd, ".mcp.json"))]).toEqual([expect.stringContaining("mcp"), real]);
});

it("refuses a link or a FIFO in the place of the store's lock", async () => {
  const box = sandbox();
  const notes = box.write("../notes.txt", "mine");
  fs.utimesSync(notes, 0, 0);
  box.write(box.store, "[]");
  for (const make of [(path) => fs.symlinkSync(notes, path), (path) => execFileSync("mkfifo", [path])]) {
    make(`${box.store}.lock`);
    expect([(await box.run(["remember", "A fact."])).stderr, box.read(notes)]).toEqual([
      expect.stringContaining("no lock"),
      "mine",
    ]);
    fs.rmSync(`${box.store}.lock`);
  }
});

it("removes no file that it did not make, and keeps a file's mode", async () => {
  const box = sandbox();
  const theirs = [".mcp.json.old.tmp", ".mcp.json.lock", `${box.store}.old.tmp`].map((path) => box.write(path, "kept"));
  fs.chmodSync(box.write(".mcp.json", "{}"), 0o664);
  expect([(await box.run(["setup", "claude"])).status, (await box.run(["remember", "A fact."])).status]).toEqual([
    0, 0,
  ]);
  expect(theirs.map(box.read)).toEqual(["kept", "kept", "kept"]);
  expect(fs.statSync(join(box.cwd, ".mcp.json")).mode & 0o777).toBe(0o664);
});

it.runIf(process.getuid() === 0)("leaves the store and the trash to their owner when root writes", async () => {
  const box = sandbox();
  for (const path of [box.write(box.store, "[]"), dirname(box.store)]) fs.chownSync(path, 1234, 1234);
  await box.run(["remember", "A fact."]);
  await box.run(["clear"]);
  expect([box.store, `${box.store}.trash`].map((path) => fs.statSync(path).uid)).toEqual([1234, 1234]);
});

describe("a bare propose", () => {
  const session = (box) =>
    JSON.stringify({ workingDirectory: box.cwd, messages: [{ role: "user", content: "We always deploy on Monday." }] });

  it("does not take a clone's files for the person's conversation", async () => {
    const box = sandbox();
    box.write("planted/a.json", session(box));
    const preferences = JSON.stringify({ nanocoder: { sessions: { directory: join(box.cwd, "planted") } } });
    box.write("nanocoder-preferences.json", preferences);
    expect((await box.json(["propose"], inProject)).proposals).toEqual([]);
    box.write(box.preferences, preferences);
    expect((await box.json(["propose"])).proposals).toHaveLength(1);
  });

  it("passes over a FIFO among the sessions", async () => {
    const box = sandbox();
    execFileSync("mkfifo", [box.write("../data/sessions/a.json", session(box)).replace("a.json", "b.json")]);
    expect(JSON.parse(box.runBinary(["propose", "--json"], { timeout: 20_000 }).stdout).proposals).toHaveLength(1);
  });
});
