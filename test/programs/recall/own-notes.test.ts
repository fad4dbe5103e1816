import { readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import { contents } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";

/** A repository whose notes have been imported. */
const imported = async (files, prepare = () => {}) => {
  const box = sandbox();
  for (const [path, text] of Object.entries(files)) box.write(path, text);
  prepare(box);
  box.commit();
  for (const args of [
    ["config", "budget", "2000"],
    ["config", "limit", "50"],
    ["propose", "--notes"],
    ["accept", "--all"],
  ])
    await box.run(args);
  const sent = async (agent, cwd = box.cwd) =>
    (await box.run(["hook", agent], { cwd, input: JSON.stringify({ prompt: "widgets", cwd, transcript_path: "" }) }))
      .stdout;
  return {
    ...box,
    sent,
    marks: async (...args) => ((await sent(...args)).match(/(?<=mark)[A-Z]\w*/g) ?? []).sort().join(" "),
  };
};
const rule = (mark) => `- Widgets need mark${mark}.\n`;

describe("an agent is sent only what it does not load", async () => {
  const box = await imported({
    "AGENTS.md": rule("Agents"),
    "CLAUDE.md": `${rule("Claude")}\n@docs/more.md\n`,
    "docs/more.md": rule("Import"),
    "GEMINI.md": rule("Gemini"),
    "QWEN.md": rule("Qwen"),
    "api/AGENTS.md": rule("Nested"),
    ".cursor/rules/ui.mdc": `---\nglobs: ui/**\n---\n${rule("Cursor")}`,
    ".github/instructions/ui.instructions.md": `---\napplyTo: ui/**\n---\n${rule("Scoped")}`,
  });

  it.each([
    ["claude", "Agents Cursor Gemini Nested Qwen Scoped"],
    ["codex", "Claude Cursor Gemini Import Nested Qwen Scoped"],
    ["copilot", "Cursor Qwen Scoped"],
    ["cursor", "Gemini Import Nested Qwen Scoped"],
    ["gemini", "Agents Claude Cursor Import Nested Qwen Scoped"],
    ["opencode", "Claude Cursor Gemini Import Qwen Scoped"],
    ["pi", "Claude Cursor Gemini Import Nested Qwen Scoped"],
    ["qwen", "Claude Cursor Gemini Import Nested Scoped"],
  ])("%s", async (agent, marks) => expect(await box.marks(agent)).toBe(marks));

  it("depends on where it starts", async () =>
    expect(await box.marks("codex", join(box.cwd, "api"))).not.toContain("Nested"));

  it("is said by status and propose, and the command line gets everything", async () => {
    await box.run(["setup", "claude"]);
    expect((await box.json(["status"])).fromOwnNotes).toEqual({ claude: 2 });
    expect((await box.json(["propose", "--notes"])).loadedBy).toMatchObject({
      "docs/more.md": ["claude"],
      "QWEN.md": [],
    });
    expect((await box.json(["recall", "widgets"])).memories).toHaveLength(8);
  });

  it("parses no notes that have not changed", async () => {
    const written = () => statSync(`${box.store}.notes`).mtimeMs;
    await box.sent("claude");
    const before = written();
    await box.sent("claude");
    expect([written(), readFileSync(`${box.store}.notes`, "utf8").includes("Widgets")]).toEqual([before, false]);
  });
});

it("knows a line through a link, in another file, and in any pool, and gives its room to others", async () => {
  const shared = "- Widgets are always built with the markCopy flag.\n";
  const box = await imported(
    {
      "AGENTS.md": `${rule("One")}${rule("Two")}\n## Building\n${shared}`,
      "GEMINI.md": rule("Other"),
      "QWEN.md": `## Flags\n${shared}`,
    },
    ({ cwd }) => symlinkSync("AGENTS.md", join(cwd, "CLAUDE.md")),
  );
  const idOf = async (word) => (await box.json(["list", word]))[0].id;
  for (const args of [
    ["team", "on"],
    ["share", await idOf("markOne")],
    ["edit", "--global", "--pin", await idOf("markTwo")],
    ["config", "limit", "1"],
  ])
    await box.run(args);
  expect(await box.marks("claude")).toBe("Other");
});

it("sends Codex what its override hides, and what lies past its 32 KiB", async () => {
  const box = await imported({
    "AGENTS.md": rule("Hidden"),
    "AGENTS.override.md": `${rule("Early")}\n<!-- ${"x".repeat(33_000)} -->\n\n${rule("Late")}`,
  });
  expect(await box.marks("codex")).toBe("Hidden Late");
});

describe("a line that has changed", () => {
  const reversed = async () => {
    const box = await imported({ "CLAUDE.md": "- Always cache widgets on disk.\n" });
    box.write("CLAUDE.md", "- Never cache widgets on disk.\n");
    return box;
  };

  it("is kept from the agent that loads its file, warned of for the others, and asked about", async () => {
    const box = await reversed();
    expect([await box.sent("claude"), await box.sent("codex")]).toEqual([
      "",
      expect.stringMatching(/WARNING: its line in CLAUDE.md.*Always cache/),
    ]);
    expect(await box.json(["review"])).toMatchObject([
      { kind: "notes", suggestion: { content: "Never cache widgets on disk." } },
    ]);
  });

  it.each([
    [
      "in a second file that had it",
      { "AGENTS.md": "- Always cache widgets.\n", "CLAUDE.md": "- Always cache widgets.\n" },
      "- Never cache widgets.\n",
    ],
    ["by its title", { "CLAUDE.md": "# Always\n- Cache widgets.\n" }, "# Never\n- Cache widgets.\n"],
  ])("is noticed when it is reversed %s", async (_, files, after) => {
    const box = await imported(files);
    box.write("CLAUDE.md", after);
    expect([await box.sent("claude"), await box.sent("gemini")]).toEqual(["", expect.stringContaining("WARNING")]);
    expect(await box.json(["review"])).toMatchObject([{ suggestion: { content: expect.stringContaining("Never") } }]);
  });

  it("is not one that a sparse checkout leaves out", async () => {
    const box = await imported({ "api/AGENTS.md": rule("A"), "ui/a.ts": "" });
    box.git("sparse-checkout", "set", "ui");
    expect(await box.json(["list", "--stale"])).toEqual([]);
  });

  it("goes to everybody once the move is confirmed", async () => {
    const box = await reversed();
    rmSync(join(box.cwd, "CLAUDE.md"));
    expect(await box.sent("claude")).toBe("");
    await box.run(["confirm", "--notes"]);
    expect(await box.sent("claude")).toContain("\\n- Always cache");
  });
});

describe("importing", () => {
  const proposed = async (files, prepare = () => {}) => {
    const box = sandbox();
    for (const [path, text] of Object.entries(files)) box.write(path, text);
    prepare(box);
    box.commit();
    return (await box.json(["propose", "--notes"])).proposals;
  };

  it.each([
    [".cursor/rules/a.mdc", "description: Rules: for API\nglobs: api/**", "", ["api/**"]],
    [".cursor/rules/a.mdc", "globs: ui/**", "## async/await\n", ["ui/**"]],
    [".cursor/rules/a.mdc", "globs: ui/**", "## `.cursor/rules`\n", [".cursor/rules/**"]],
    [".cursor/rules/a.mdc", "globs: *.ts, !*.d.ts", "", ["**/*.ts", "!**/*.d.ts"]],
    [".cursor/rules/a.mdc", "alwaysApply: true\nglobs: ui/**", "", undefined],
    [
      ".github/instructions/a.instructions.md",
      'applyTo: "ui/**/*.{vue,svelte}, lib/*.{kt,{ts,tsx}}"',
      "",
      ["ui/**/*.{vue,svelte}", "lib/*.{kt,{ts,tsx}}"],
    ],
    [".claude/rules/a.md", 'paths: ["*.ts"]', "", ["**/*.ts"]],
    [".qwen/rules/a.md", 'paths:\n  - "*.ts"', "", ["*.ts"]],
  ])("%s with %j applies where its agent applies it", async (file, front, heading, paths) => {
    const [proposal] = await proposed({ [file]: `---\n${front}\n---\n${heading}${rule("A")}` });
    expect([proposal.paths, proposal.warnings]).toEqual([paths, []]);
  });

  it("warns of a rule that applies only when asked for", async () => {
    expect(
      await proposed({ ".cursor/rules/a.mdc": `---\ndescription: Releases\nalwaysApply: false\n---\n${rule("A")}` }),
    ).toMatchObject([{ warnings: [expect.stringContaining("only when asked")] }]);
  });

  it.each([".env", ".git/config"])("does not read a link to %s", async (target) => {
    expect(
      await proposed({ ".gitignore": ".env\n", ".env": "The staging host is otter.\n" }, ({ cwd }) =>
        symlinkSync(target, join(cwd, "CLAUDE.md")),
      ),
    ).toEqual([]);
  });

  it("does not bring back a deleted fact unasked", async () => {
    const box = await imported({ "AGENTS.md": rule("A") });
    for (const args of [
      ["delete", (await box.json(["list"]))[0].id],
      ["propose", "--notes"],
      ["accept", "--all"],
    ])
      await box.run(args);
    expect(await box.json(["list"])).toEqual([]);
  });

  it("keeps the rules for paths when not all fit, asks about no siblings, shows the newest in a chat, and is undone by one command", async () => {
    const word = (n) =>
      String(n)
        .replace(/\d/g, (digit) => "bcfhjkmpvx"[digit])
        .padStart(4, "z");
    const items = (from, count) =>
      Array.from({ length: count }, (_, at) => `- a${word(from + at)} b${word(from + at)} c${word(from + at)}.\n`).join(
        "",
      );
    const box = sandbox();
    box.write(
      "AGENTS.md",
      `## Working here\n\nWhen you change the billing service or any of its workers, remember:\n${items(0, 500)}`,
    );
    box.write("ui/AGENTS.md", items(500, 20));
    box.commit();
    await box.run(["propose", "--notes"]);
    const undo = /nanocoder-memory (delete .*)/.exec((await box.run(["accept", "--all"])).stdout)[1].split(" ");
    const saved = await box.json(["list"]);
    expect([saved.length, saved.filter(({ paths }) => paths).length, undo.length]).toEqual([450, 20, 3]);
    expect(await box.json(["review"])).toEqual([]);
    expect((await box.run(["hook", "claude"], { input: '{"prompt":":memory"}' })).stdout).toContain(
      saved.at(-1).content.slice(-20),
    );
    await box.run(undo);
    expect(contents(await box.json(["list"]))).toEqual([]);
  });
});
