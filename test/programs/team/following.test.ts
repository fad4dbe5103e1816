import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import { clone, conflict, fact, file, folder, follower, secret } from "./clone.js";

const silence = { context: "", notice: "" };

describe("somebody who does not follow", () => {
  it("is sent nothing, and is told once for each version of the team's folder", async () => {
    const box = clone({ [file]: `- ${fact}\n` });
    expect(await box.prompt("deploys")).toEqual({ context: "", notice: expect.stringContaining("team on") });
    expect(await box.prompt("deploys", { session_id: "other" })).toEqual(silence);
    box.write(`${folder}/more.md`, "- Use tabs.\n");
    expect((await box.prompt("deploys")).notice).toContain("2 memories");
    expect(await box.listed()).toEqual([]);
    expect(await box.said("recall", "--explain", "deploys")).toContain("team on");
  });

  it("gets no notice for other notes, but setup and status count the missing rules", async () => {
    const box = clone({ ".cursorrules": `- ${fact}\n- Use tabs.\n` });
    expect(await box.prompt("deploys")).toEqual(silence);
    for (const args of [["setup", "claude"], ["status"]]) expect(await box.said(...args)).toContain("missing 2 rules");
  });
});

describe("a follower", () => {
  it("gets a new file at once, is told its name once, and has its text withdrawn when it goes", async () => {
    const box = await follower();
    box.write(file, `- ${fact}\n`);
    expect(await box.prompt("deploys")).toEqual({
      context: expect.stringContaining(fact),
      notice: expect.stringContaining(file),
    });
    expect(await box.prompt("deploys")).toEqual(silence);
    box.write(file, "");
    expect((await box.prompt("the weather")).context).toMatch(/WITHDRAWN.*Monday/);
    expect(existsSync(box.store)).toBe(false);
  });

  it("is not told of their own changes, and gets nothing after team off", async () => {
    const box = await follower();
    await box.run(["delete", await box.save("--team", "Use tabs.")]);
    await box.save("--team", fact);
    expect((await box.prompt("the weather")).notice).toBe("");
    await box.run(["team", "off"]);
    expect(await box.prompt("deploys")).toEqual(silence);
  });

  it("from an earlier release is told once which notes are now read", async () => {
    const box = clone({ ".cursorrules": `- ${fact}\n` });
    box.write(`${box.store}.team`, JSON.stringify({ version: 1, follows: true }));
    expect((await box.prompt("the weather")).notice).toContain("now include these notes: .cursorrules");
    expect(await box.prompt("the weather")).toEqual(silence);
  });

  it("gets each worktree's own memories, with no notice or withdrawal for moving between them", async () => {
    const box = await follower({ "a.go": "", [file]: "- Amounts are whole cents. <!-- paths: a.go -->\n" });
    const other = join(box.root, "other");
    box.git("worktree", "add", "-q", other);
    box.write(join(other, file), "- Amounts are decimals. <!-- paths: a.go -->\n");
    const replies = [];
    for (const root of [box.cwd, other, box.cwd, other]) replies.push(await box.readFile(join(root, "a.go")));
    expect(replies.map(({ context }) => context.match(/^- .*/gm))).toEqual([
      ["- Amounts are whole cents."],
      ["- Amounts are decimals."],
      null,
      null,
    ]);
    expect(replies.map(({ notice }) => notice).join()).not.toMatch(/changed|withdr/i);
  });

  it("gets all but the secret, past conflict markers and a file that is not UTF-8", async () => {
    const box = await follower();
    box.write(file, `- ${fact}\n- ${secret} <!-- pin: true -->\n${conflict}`);
    box.write(`${folder}/latin.md`, Buffer.from("- Caf\xe9 deploys.\n", "latin1"));
    const { context, notice } = await box.prompt("deploys");
    expect(context.match(/^- /gm)).toHaveLength(3);
    expect(context + notice).not.toContain("FAKE");
    expect(await box.said("team")).toContain("latin.md:");
    for (const command of ["team", "status"])
      expect(await box.said(command)).toMatch(/rules\.md:2.*rules\.md:3.*conflict markers/s);
    expect(box.read(`${box.store}.parsed`)).not.toContain("FAKE");
  });

  it("has the team's memories between their own and the global ones, and clear leaves them", async () => {
    const box = await follower({ [file]: `- ${fact}\n` });
    await box.save("--global", fact);
    const own = await box.save(fact);
    expect((await box.json(["recall", "deploys"])).memories).toMatchObject([{ id: own }]);
    await box.run(["clear"]);
    expect((await box.json(["recall", "deploys"])).memories).toMatchObject([{ team: true }]);
  });
});

describe("imports", () => {
  it("read tracked files and folders, round a loop, and name what they leave out", async () => {
    const box = await follower({
      "AGENTS.md": "@docs/one.md\n@docs/rules/\n@docs/local.md\n@../outside.md\n",
      "docs/one.md": "- One.\n\n@../AGENTS.md\n",
      "docs/rules/two.md": "- Two.\n",
      "docs/rules/deep/three.md": "- Three.\n",
      "docs/other.md": "- Not imported.\n",
    });
    for (const path of ["docs/local.md", "docs/rules/local.md", "../outside.md", "web/AGENTS.md"])
      box.write(path, "- Not tracked.\n");
    expect(await box.listed()).toEqual(["One.", "Three.", "Two."]);
    expect(await box.said("team")).toMatch(/docs\/local\.md is not read.*outside\.md is not read/s);
  });

  it.each([
    ["../docs/a.md#top", ["docs/a.md"]],
    ["/docs/a.md", ["docs/a.md"]],
    ["../docs/", ["docs/a.md", "docs/b.md"]],
    ["/docs", ["docs/a.md", "docs/b.md"]],
    ["../docs/v1.2", ["docs/v1.2/a.md", "docs/v1.2/b.md"]],
  ])("are offered for a link to %s, and the offered line works", async (link, targets) => {
    const notes = `[More](${link})\n`;
    const box = await follower({
      "web/AGENTS.md": notes,
      ...Object.fromEntries(targets.map((path, at) => [path, `- Rule ${at}.\n`])),
    });
    const hint = await box.said("team");
    expect(hint).toContain("web/AGENTS.md links to docs");
    box.write("web/AGENTS.md", `${notes}\n${hint.match(/put this line there: (.*)/)[1]}\n`);
    expect(await box.listed()).toEqual(targets.map((_, at) => `In web: Rule ${at}.`));
    expect(await box.said("team")).not.toContain("not read");
  });
});

describe("a committed link", () => {
  it("is read only if it leads to a tracked file", async () => {
    const box = await follower({ ".gitignore": "local.md\n", "docs/a.md": "- Tracked.\n", [file]: "- Plain.\n" });
    const targets = [box.write("../outside.md", "- Outside.\n"), box.write("local.md", "- Ignored.\n")];
    for (const [at, target] of [...targets, "../../docs/a.md"].entries())
      symlinkSync(target, join(box.cwd, folder, `${at}.md`));
    symlinkSync(targets[0], join(box.cwd, "AGENTS.md"));
    box.commit();
    expect(await box.listed()).toEqual(["Plain.", "Tracked."]);
    expect((await box.said("team")).match(/it is a link/g)).toHaveLength(3);
    expect((await box.run(["delete", await box.idOf("Tracked")])).status).not.toBe(0);
    expect(box.git("status", "-s")).toBe("");
  });

  it("to a folder outside is not read, listed or written through", async () => {
    const box = await follower();
    box.write("../outside/diary.md", `- ${fact}\n`);
    mkdirSync(join(box.cwd, ".agents"));
    symlinkSync(join(box.root, "outside"), join(box.cwd, folder));
    box.commit();
    expect(await box.listed()).toEqual([]);
    expect(await box.said("team")).toContain("it is a link");
    expect(await box.said("remember", "--team", "Use tabs.")).toContain("as a link");
    expect(box.teamFiles()).toHaveLength(1);
  });
});

it("reads Markdown in the config folder as global memories, and never writes it", async () => {
  const box = clone();
  const path = box.write("../config/memory/me.md", `- ${fact}\n- ${secret}\n`);
  expect(await box.json(["list", "--global"])).toMatchObject([{ content: fact, file: path, line: 1 }]);
  expect((await box.prompt("deploys")).context).toContain(fact);
  const id = await box.idOf(fact, "--global");
  for (const args of [
    ["delete", id],
    ["edit", id, "Never."],
    ["edit", "--pin", id],
  ])
    expect(await box.said(...args)).toContain("me.md:1");
  expect(await box.said("remember", "--global", fact)).toContain(id.slice(0, 8));
  await box.run(["clear", "--global"]);
  expect(await box.listed("--global")).toEqual([fact]);
  expect(await box.said("list", "--global")).toContain("me.md:2");
  expect(await box.said("export", "--global")).toContain("The export is empty");
});
