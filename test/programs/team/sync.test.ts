import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "@effect/vitest";
import { contents, records } from "../../support/records.js";
import { binary, inTurn, sandbox } from "../../support/sandbox.js";

const file = ".nanocoder-memory.jsonl";
const listed = async (box, ...args) => contents(await box.json(["list", ...args])).sort();
const save = async (box, ...args) => (await box.json(["remember", ...args])).memory.id;
const pass = async (from, to) => {
  await from.run(["sync"]);
  to.write(file, from.read(file));
  return await to.run(["sync"]);
};

it("the team guide works as written", async () => {
  const people = { one: sandbox({ origin: "" }), two: sandbox({ origin: "" }) };
  const { one, two } = people;
  const remote = join(one.root, "remote.git");
  one.commit();
  one.git("clone", "-q", "--bare", ".", remote);
  mkdirSync(join(one.root, "bin"));
  symlinkSync(binary, join(one.root, "bin/nanocoder-memory"));
  for (const box of [one, two]) {
    box.write(join(box.env.HOME, ".gitconfig"), "[user]\nname = test\nemail = test@example.com\n");
    box.git("remote", "add", "origin", remote);
    box.git("fetch", "-q");
    box.git("checkout", "-qB", "main", "origin/main");
  }
  const days = async (box) => (await listed(box, "Deploys")).map((content) => /\w+day/.exec(content)[0]);
  const afterEach = [];
  for (const [, block] of readFileSync("docs/team.md", "utf8").matchAll(/```sh\n(.*?)```/gs)) {
    for (const [, name, line] of block.matchAll(/^(\w+)\$ (.*)$/gm)) {
      const box = people[name];
      const id = async () =>
        (await box.json(["list", "Deploys"])).toSorted((a, b) => a.content.localeCompare(b.content))[0].id;
      const env = { ...box.env, PATH: `${one.root}/bin:${box.env.PATH}` };
      const { status, stderr } = spawnSync(
        "sh",
        ["-c", /\bID\b/.test(line) ? line.replace(/\bID\b/, await id()) : line],
        {
          cwd: box.cwd,
          env,
          encoding: "utf8",
        },
      );
      expect(status, line + stderr).toBe(0);
    }
    afterEach.push([await days(one), await days(two)].flat());
  }
  expect(afterEach).toEqual([
    [],
    ...["Monday", "Monday", "Tuesday", "Monday", "Wednesday"].map((day) => [day, day]),
    [],
  ]);
  expect(two.read(file)).not.toMatch(/Deploys/);
  expect([one.git("status", "-s"), two.git("status", "-s")]).toEqual(["", ""]);
}, 120_000);

it("warns of a new file, writes nothing on a dry run, and nothing the second time", async () => {
  const box = sandbox();
  await save(box, "--pin", "Use tabs.");
  expect((await box.run(["sync", "--dry-run"])).stdout).toMatch(/Went out.*Use tabs.*visible to whoever/s);
  expect([existsSync(join(box.cwd, file)), existsSync(`${box.store}.sync`)]).toEqual([false, false]);
  await box.run(["sync"]);
  const bytes = () => [file, box.store, `${box.store}.sync`].map(box.read);
  const before = bytes();
  expect((await box.run(["sync"])).stdout).toContain("up to date");
  expect(bytes()).toEqual(before);
});

it("takes a hand's edits and additions, only on sync, and leaves bad lines in place", async () => {
  const box = sandbox();
  const id = await save(box, "Use tabs.");
  await box.run(["sync"]);
  const bad = ["oops", '{"content":"The password is FAKEpw123"}'];
  box.write(
    file,
    [box.read(file).trim().replace("tabs", "spaces"), ...bad, '{"content":"Squash merges."}'].join("\r\n"),
  );
  expect((await box.run(["status"])).stderr).toContain("2 changes not yet taken in");
  expect((await box.run(["recall", "squash merges"])).stdout).toBe("");
  const { status, stderr } = await box.run(["sync"]);
  expect([status, stderr.match(/Line \d/g), stderr.includes("FAKE")]).toEqual([1, ["Line 3", "Line 4"], false]);
  expect(await box.json(["list"])).toMatchObject([{ id, content: "Use spaces." }, { content: "Squash merges." }]);
  expect(box.read(file).split(/\r?\n/).slice(2, 4)).toEqual(bad);
});

it("carries a purge, but not a clear or what Nanocoder removed, and an old file revives nothing", async () => {
  const [one, two] = [sandbox(), sandbox()];
  const [purged] = await inTurn(["Use tabs.", "Squash merges."], (text) => save(one, text));
  await pass(one, two);
  const old = one.read(file);
  await one.run(["delete", "--purge", purged]);
  one.write(one.store, "[]");
  expect((await one.run(["sync"])).stdout).toMatch(/Came back.*Squash merges.*delete \w+/s);
  await one.run(["clear"]);
  await pass(one, two);
  expect([await listed(two), await listed(two, "--deleted")]).toEqual([["Squash merges."], ["Use tabs."]]);
  one.write(file, old);
  await one.run(["sync"]);
  expect([await listed(one), one.read(file).includes("tabs")]).toEqual([["Squash merges."], false]);
});

it("makes one memory of one text, with its pin and both people's cues", async () => {
  const [one, two] = [sandbox(), sandbox()];
  await save(one, "--when", "indent", "Use tabs.");
  await save(two, "--pin", "--when", "format", "use tabs");
  await pass(one, two);
  await pass(two, one);
  const [[mine], [theirs, ...more]] = [await one.json(["list"]), await two.json(["list"])];
  expect([theirs.id, theirs.pinned, mine.when, more]).toEqual([mine.id, true, ["indent", "format"], []]);
});

it("evicts nothing, and loses nothing with its state", async () => {
  const [one, two] = [sandbox(), sandbox()];
  await save(one, "Use tabs.");
  two.write(two.store, JSON.stringify(records(500)));
  expect((await pass(one, two)).stdout).toContain("evicts nothing");
  const before = two.read(file);
  rmSync(`${two.store}.sync`);
  await two.run(["sync"]);
  expect([(await listed(two)).length, two.read(file)]).toEqual([500, before]);
});

it("leaves alone a file that is not ours, a newer one, and a clone's link", async () => {
  const box = sandbox();
  await save(box, "Use tabs.");
  const outside = box.write("../outside", "");
  symlinkSync(outside, join(box.cwd, file));
  box.write("README.md", "# Shop\n");
  box.write("new.jsonl", '{"format":"nanocoder-memory","version":2}\n');
  box.commit();
  for (const args of [[], ["README.md"], ["new.jsonl"]]) expect((await box.run(["sync", ...args])).status).toBe(1);
  expect([box.git("status", "-s"), box.read(outside)]).toEqual(["", ""]);
});

it("keeps a private memory back, and says when the team has it already", async () => {
  const box = sandbox();
  const id = await save(box, "Use tabs.");
  await box.run(["sync"]);
  expect((await box.run(["edit", "--private", id, "Use my own tabs."])).stderr).toContain("the team still has it");
  await box.run(["sync"]);
  expect([box.read(file).includes("my own"), await listed(box)]).toEqual([false, ["Use my own tabs."]]);
  expect(await box.run(["export"])).toMatchObject({ stdout: "[]\n", stderr: "Left out 1 private memory.\n" });
});

it("says which lines came from another version of the file", async () => {
  const box = sandbox();
  const [edited, deleted] = await inTurn(["Use tabs.", "Squash merges."], (text) => save(box, text));
  await box.run(["sync"]);
  const main = box.read(file);
  for (const args of [["edit", edited, "Use spaces."], ["delete", deleted], ["remember", "Sign commits."], ["sync"]])
    await box.run(args);
  box.write(file, main);
  await save(box, "Rebase daily.");
  const [own, others] = (await box.run(["sync"])).stdout.split("another version of the file");
  expect([own.match(/\[\w+\]/g), others.match(/\[\w+\]/g).sort()]).toEqual([
    ["[added]"],
    ["[added]", "[deleted]", "[edited]"],
  ]);
  expect(others).toContain("team on");
});

it("keeps the lines after a base marker that nothing closes", async () => {
  const box = sandbox();
  box.write(file, '{"content":"Use tabs."}\n||||||| base\n{"content":"Squash merges."}\n');
  expect((await box.run(["sync"])).stderr).toContain("Line 2 ");
  expect(await listed(box)).toEqual(["Squash merges.", "Use tabs."]);
});

it.each([["delete"], ["edit", "Use spaces."]])(
  "takes in a text that is typed again after a %s",
  async (command, ...words) => {
    const box = sandbox();
    const line = '{"content":"Use tabs."}\n';
    box.write(file, line);
    await box.run(["sync"]);
    await box.run([command, (await box.json(["list"]))[0].id, ...words]);
    await box.run(["sync"]);
    box.write(file, box.read(file) + line);
    await box.run(["sync"]);
    expect(await listed(box)).toEqual([...words, "Use tabs."]);
  },
);

it.each([["sync"], ["team", "on"]])("keeps both memories when a line is copied as a template (%s)", async (...args) => {
  const box = sandbox();
  await save(box, "Use tabs.");
  await box.run(["sync"]);
  box.write(file, box.read(file) + box.read(file).split("\n")[1].replace("Use tabs", "Squash merges"));
  await box.run(args);
  expect(await listed(box)).toEqual(["Squash merges.", "Use tabs."]);
  await box.run(["delete", (await box.json(["list", "tabs"]))[0].id]);
  expect(await listed(box)).toEqual(["Squash merges."]);
});

it("refuses the team's file for the global pool, and removes what a killed write left", async () => {
  const box = sandbox();
  await save(box, "--global", "Use tabs.");
  expect((await box.run(["sync", "--global", `./${file}`])).stderr).toContain("team's file");
  const temp = box.write(`${file}.00000000-0000-4000-8000-000000000000.tmp`, "");
  await box.run(["sync"]);
  expect([existsSync(temp), box.read(file).includes("tabs")]).toEqual([false, false]);
});

it("reports briefly on many bad lines, lists no deleted line as a change, and writes no stamp that it cannot read", async () => {
  const box = sandbox();
  const deleted = Array.from(
    { length: 54 },
    (_, at) => `{"id":"gone${at}","deleted":true${at % 2 ? ',"rev":"0.aaaaaaaa 1.xaaaaaaa/"' : ""}}\n`,
  ).join("");
  const repeated = '{"id":"b","content":"Use tabs."}\n';
  box.write(
    file,
    `{"format":"nanocoder-memory","version":1}\n${deleted}${repeated}{"id":"a","content":"Use tabs.","rev":"999999999.aaaaaaaa/"}\n`,
  );
  expect(await box.json(["sync"])).toMatchObject({ cameIn: [{ id: "a" }], wentOut: [] });
  expect(await box.json(["sync"])).toMatchObject({ badLines: [], rewritten: false });
  box.write(file, box.read(file) + "oops\n".repeat(20_000));
  expect((await box.run(["sync"])).stderr.split("\n").length).toBeLessThan(15);
});
