import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import { followTeam, listMemories, remember, runSlashCommand, shareMemories } from "../../../src/index.js";
import { diskWith, records } from "../../support/records.js";
import { clone, conflict, fact, file, folder, follower, secret } from "./clone.js";

describe("adding", () => {
  it("is refused until the person follows", async () => {
    const box = clone();
    expect(await box.said("share", await box.save(fact))).toContain("team on");
    expect(await box.said("remember", "--team", "Use tabs.")).toContain("team on");
    expect(box.teamFiles()).toEqual([]);
  });

  it("writes one plain file, whose text comes back as the person's own after git clean", async () => {
    const box = await follower();
    const id = await box.save("--team", "--when", "release", fact);
    expect(box.teamFiles()).toEqual([expect.stringMatching(/\/deploys-go-out-on-monday-\w{6}\.md$/)]);
    expect(box.teamText()).toBe(`- ${fact} <!-- when: release -->\n`);
    box.git("clean", "-fd");
    expect(await box.listed("--deleted")).toEqual([fact]);
    await box.run(["restore", id]);
    const [restored] = await box.json(["list"]);
    expect([restored.content, restored.when, restored.team, box.teamFiles()]).toEqual([
      fact,
      ["release"],
      undefined,
      [],
    ]);
  });

  it("says when git ignores the folder", async () => {
    const box = await follower({ ".gitignore": ".agents\n" });
    expect(await box.said("remember", "--team", fact)).toContain("git will not see it");
  });

  it("replaces nothing that a sparse checkout leaves out", async () => {
    const box = await follower({ "src/a.go": "" });
    await box.save("--team", fact);
    box.write(box.teamFiles()[0], "- Theirs.\n");
    box.commit();
    box.git("sparse-checkout", "set", "src");
    await box.save("--team", fact);
    box.git("add", "--sparse", "-A");
    expect(box.git("status", "-s")).toMatch(/^A {2}\S+$/);
  });

  it("keeps ten at once, from two data folders", async () => {
    const box = await follower();
    const envs = [box.env, { ...box.env, NANOCODER_DATA_DIR: join(box.root, "data2") }];
    await box.run(["team", "on"], { env: envs[1] });
    const texts = Array.from({ length: 10 }, (_, at) => `Fact number${at}.`);
    await Promise.all(texts.map((text, at) => box.start(["remember", "--team", text], { env: envs[at % 2] }).done));
    expect(await box.listed()).toEqual(texts);
  });

  it("on two branches merges with no conflict", async () => {
    const box = await follower({ [file]: "- Base.\n" });
    for (const name of ["one", "two"]) {
      box.git("switch", "-qc", name, "main");
      await box.save("--team", `The same five first words, then ${name}.`);
      box.commit();
    }
    box.git("merge", "--no-edit", "one");
    expect(await box.listed()).toHaveLength(3);
  });
});

describe("share", () => {
  it("gives its cues and pin to a line with the same text", async () => {
    const box = await follower({ [file]: `- ${fact}\n` });
    await box.run(["share", await box.save("--pin", "--when", "release", fact)]);
    expect(box.teamText()).toBe(`- ${fact} <!-- when: release; pin: true -->\n`);
    expect(await box.json(["list"])).toMatchObject([{ team: true }]);
  });

  it("passes over private memories and secrets", async () => {
    const box = await follower();
    const id = await box.save(fact);
    const hidden = await box.save("--private", "My box is otter.");
    const leak = await box.save("--allow-secret", secret);
    for (const args of [
      ["share", id, hidden],
      ["share", id, leak],
      ["remember", "--team", "--allow-secret", `${secret}4`],
    ])
      expect((await box.run(args)).status).not.toBe(0);
    expect(box.teamFiles()).toEqual([]);
    expect(await box.json(["share", "--all"])).toMatchObject({
      memories: [{ content: fact }],
      refused: [{ id: leak }],
    });
    expect(box.teamText()).toBe(`- ${fact}\n`);
  });

  it.effect("works in the library and the chat, past the cap of a pool", () =>
    Effect.gen(function* () {
      yield* followTeam();
      yield* shareMemories({ all: true });
      yield* remember(fact, { team: true });
      expect(yield* listMemories({ team: true })).toHaveLength(501);
      expect((yield* runSlashCommand("/memory team off")).ok).toBe(true);
      expect(yield* listMemories()).toEqual([]);
    }).pipe(Effect.provide(diskWith(records(500)).layer())),
  );
});

describe("changing", () => {
  it("touches only that memory's line, prints its new id, and keeps each text in the trash", async () => {
    const around = (line) => `# Rules\r\n\r\n* Use tabs.  \r\n${line}* Squash merges.`;
    const box = await follower({ [file]: around(`* ${fact} <!-- owner: ops -->\r\n`) });
    const { memory, warnings } = await box.json(["edit", await box.idOf(fact), "Deploys go out on Friday."]);
    expect(warnings.join()).toContain("Commit it");
    expect(box.read(file)).toBe(around("* Deploys go out on Friday. <!-- owner: ops -->\r\n"));
    await box.run(["delete", memory.id]);
    expect(box.read(file)).toBe(around(""));
    expect((await box.listed("--deleted")).join()).toMatch(/Friday.*Monday/);
  });

  it("removes a file that is left empty, and a purge leaves the text in no file of ours", async () => {
    const box = await follower({ "AGENTS.md": "- Use tabs.\n" });
    const id = await box.save("--team", fact);
    await box.prompt("deploys");
    await box.run(["delete", "--purge", id]);
    expect(box.teamFiles()).toEqual([]);
    const kept = readdirSync(dirname(box.store), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && /monday/i.test(box.read(join(entry.parentPath, entry.name))))
      .map(({ name }) => name);
    expect(kept).toEqual([]);
  });

  it("is undone by git alone, so a bare restore on another branch changes nothing", async () => {
    const box = await follower({ [file]: `- ${fact}\n` });
    await box.run(["delete", await box.save("Mine, and deleted earlier.")]);
    box.git("switch", "-qc", "other");
    await box.run(["edit", await box.idOf(fact), "Deploys go out on Friday."]);
    box.commit();
    box.git("switch", "-q", "main");
    expect(await box.said("restore")).toContain("git is the undo");
    expect([box.git("status", "-s"), await box.listed()]).toEqual(["", [fact]]);
  });

  it("names the file and line of other Markdown, and changes no file", async () => {
    const box = await follower({ "a.go": "", "AGENTS.md": "\n- Rates are in a.go.\n", [file]: `- ${fact}\n` });
    const id = await box.idOf("Rates");
    for (const args of [
      ["edit", id, "No."],
      ["edit", "--pin", id],
      ["confirm", id],
      ["delete", await box.idOf(fact), id],
    ])
      expect(await box.run(args)).toMatchObject({ stdout: "", stderr: expect.stringContaining("AGENTS.md:2") });
    expect(box.git("status", "-s")).toBe("");
  });

  it("deletes nothing if one of the memories is in a file with conflict markers", async () => {
    const box = await follower({ [`${folder}/a.md`]: `- ${fact}\n`, [file]: conflict });
    expect(await box.said("delete", await box.idOf(fact), await box.idOf("a tag"))).toContain("Settle them first");
    expect(box.git("status", "-s")).toBe("");
  });

  it("does not delete the person's own memory either, when it refuses the team's", async () => {
    const box = await follower({ "AGENTS.md": `- ${fact}\n` });
    expect(await box.said("delete", await box.save("Mine."), await box.idOf(fact))).toContain("AGENTS.md:1");
    expect(await box.listed()).toEqual([fact, "Mine."]);
  });

  it("leaves alone the bytes of a file that is not UTF-8", async () => {
    const bytes = Buffer.from(`- Caf\xe9 opens late.\n- ${fact}\n`, "latin1");
    const box = await follower({ [file]: bytes });
    await box.run(["edit", "--pin", await box.idOf(fact)]);
    expect(readFileSync(join(box.cwd, file))).toEqual(bytes);
  });

  it("writes accepted cues into the team's folder, and names the line of other Markdown", async () => {
    const box = await follower({ [file]: `- ${fact}\n`, "AGENTS.md": "- Use tabs.\n" });
    const cues = (await box.json(["list"])).map(({ id }) => ({ id, when: ["release"] }));
    const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "suggest_cues", arguments: { cues } } };
    await box.run(["mcp"], { input: `${JSON.stringify(call)}\n` });
    await box.run(["propose"]);
    expect(await box.said("accept", "--all")).toContain("AGENTS.md:1");
    expect([box.read(file), box.git("status", "-s")]).toEqual([`- ${fact} <!-- when: release -->\n`, `M ${file}`]);
  });

  it("writes a confirmation into the file, for the whole team", async () => {
    const box = await follower({ "src/rates.ts": "1" });
    const id = await box.save("--team", "Rates are in src/rates.ts.");
    const before = box.teamText();
    box.write("src/rates.ts", "2");
    expect((await box.json(["recall", "rates"])).block).toContain("src/rates.ts has changed");
    await box.run(["confirm", id]);
    expect(box.teamText()).toBe(before.replace(/@\w+/, `@${box.git("hash-object", "src/rates.ts").slice(0, 8)}`));
    expect((await box.json(["recall", "rates"])).block).toMatch(/^- Rates are in/m);
  });
});

it("exports Markdown with cues that a team can use as it is, and says why an export is empty", async () => {
  const [one, two] = [clone({ "a.go": "" }), await follower({ "a.go": "" })];
  await one.save("--pin", "--path", "a.go", "--when", "release", fact);
  await one.save("--private", "My box is otter.");
  two.write(file, (await one.run(["export", "--format", "markdown"])).stdout);
  expect(await two.json(["list"])).toMatchObject([{ content: fact, pinned: true, paths: ["a.go"], when: ["release"] }]);
  expect(await two.said("export", "--format", "markdown")).toContain("The export is empty. Left out 1 team memory");
});
