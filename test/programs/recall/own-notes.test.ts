import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import { contents, record } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";

/** A repository with these files committed, and hooks to call in it. An event with no session stands alone. */
const withNotes = (files, prepare = (_) => {}) => {
  const box = sandbox();
  for (const [path, text] of Object.entries(files)) box.write(path, text);
  prepare(box);
  box.commit();
  let sessions = 0;
  const sent = async (agent, event = {}) => {
    const fields = { prompt: "widgets", cwd: box.cwd, session_id: `s${sessions++}`, transcript_path: "", ...event };
    return (await box.run(["hook", agent], { cwd: fields.cwd, input: JSON.stringify(fields) })).stdout;
  };
  const marks = async (agent, event = {}) =>
    ((await sent(agent, event)).match(/(?<=mark)[A-Z]\w*/g) ?? []).sort().join(" ");
  return { ...box, sent, marks };
};

const followed = async (files, prepare = (_) => {}) => {
  const box = withNotes(files, prepare);
  await box.run(["team", "on"]);
  return box;
};

const tool = (tool_name, tool_input, more = {}) => ({
  hook_event_name: "PostToolUse",
  prompt: undefined,
  tool_name,
  tool_input,
  ...more,
});
const read = (file_path, more = {}) => tool("Read", { file_path }, more);
const shell = (command, more = {}) => tool("Bash", { command }, more);
const rule = (mark) => `- Widgets need mark${mark}.\n`;

describe("an agent is sent only what it does not load", async () => {
  const box = await followed({
    "AGENTS.md": rule("Agents"),
    "CLAUDE.md": `${rule("Claude")}\n@docs/more.md\n`,
    "docs/more.md": rule("Import"),
    "GEMINI.md": rule("Gemini"),
    "QWEN.md": rule("Qwen"),
    "api/AGENTS.md": rule("Nested"),
    ".cursor/rules/ui.mdc": `---\nglobs: ui/**\n---\n${rule("Cursor")}`,
    ".github/instructions/ui.instructions.md": `---\napplyTo: ui/**\n---\n${rule("Scoped")}`,
    ".agents/memory/team.md": rule("Team"),
    "api/a.ts": "",
    "ui/a.ts": "",
  });
  await box.run(["config", "limit", "50"]);

  it.each([
    ["claude", "Agents Gemini Qwen Team"],
    ["codex", "Claude Gemini Import Qwen Team"],
    ["copilot", "Qwen Team"],
    ["cursor", "Gemini Import Qwen Team"],
    ["gemini", "Agents Claude Import Qwen Team"],
    ["opencode", "Claude Gemini Import Qwen Team"],
    ["pi", "Claude Gemini Import Qwen Team"],
    ["qwen", "Claude Gemini Import Team"],
  ])("%s", async (agent, marks) => expect(await box.marks(agent)).toBe(marks));

  it("gets a nested or scoped rule when it touches those files", async () => {
    expect(await box.marks("codex", shell("cat api/a.ts"))).toBe("Nested");
    expect(await box.marks("codex", shell("cat ui/a.ts"))).toBe("Cursor Scoped");
  });

  it("depends on where it starts", async () =>
    expect(await box.marks("codex", shell("cat a.ts", { cwd: join(box.cwd, "api") }))).toBe(""));

  it("is said by status, and the command line gets every rule that is not scoped", async () => {
    await box.run(["setup", "claude"]);
    expect((await box.json(["status"])).fromOwnNotes).toEqual({ claude: 2 });
    expect((await box.json(["recall", "widgets"])).memories).toHaveLength(6);
  });
});

it("knows a line through a link, in another file, and in any pool, and gives its room to others", async () => {
  const shared = "- Widgets are always built with the markCopy flag.\n";
  const box = await followed(
    {
      "AGENTS.md": `${rule("One")}${rule("Two")}\n## Building\n${shared}`,
      "GEMINI.md": rule("Other"),
      "QWEN.md": `## Flags\n${shared}`,
      ".agents/memory/team.md": rule("One"),
    },
    ({ cwd }) => symlinkSync("AGENTS.md", join(cwd, "CLAUDE.md")),
  );
  await box.run(["remember", "--global", "--pin", "Widgets need markTwo."]);
  expect(await box.marks("gemini")).toBe("Copy One Two");
  await box.run(["config", "limit", "1"]);
  expect(await box.marks("claude")).toBe("Other");
});

it("sends Codex what its override hides, and what lies past its 32 KiB", async () => {
  const box = await followed({
    "AGENTS.md": rule("Hidden"),
    "AGENTS.override.md": `${rule("Early")}\n<!-- ${"x".repeat(33_000)} -->\n\n${rule("Late")}`,
  });
  expect(await box.marks("codex")).toBe("Hidden Late");
});

it("sends seven rules, each a heading over its reasons, on the first read", async () => {
  const names = ["Cents", "Dates", "Errors", "Ids", "Locks", "Logs", "Retries"];
  const rules = names.map(
    (name) =>
      `## Follow the mark${name} rule\n\nWhy: ${name} went wrong once.\n\nApplies to: the ledger.\n\nChecked by: review.\n`,
  );
  const box = await followed({ "ledger/AGENTS.md": rules.join("\n"), "ledger/sum.ts": "" });
  expect(await box.json(["list"])).toHaveLength(7);
  expect(await box.marks("claude", read("ledger/sum.ts"))).toBe(names.join(" "));
});

it("sends Kiro's and Windsurf's rules for their paths, and a manual one never", async () => {
  const box = await followed({
    ".kiro/steering/api.md": `---\ninclusion: fileMatch\nfileMatchPattern: "api/**"\n---\n${rule("Kiro")}`,
    ".kiro/steering/asked.md": `---\ninclusion: manual\n---\n${rule("KiroManual")}`,
    ".kiro/steering/all.md": rule("Always"),
    ".windsurf/rules/ui.md": `---\ntrigger: glob\nglobs: ui/**\n---\n${rule("Windsurf")}`,
    ".windsurf/rules/asked.md": `---\ntrigger: manual\n---\n${rule("WindsurfManual")}`,
  });
  expect(await box.marks("claude")).toBe("Always");
  expect(await box.marks("claude", read("api/a.ts"))).toBe("Kiro");
  expect(await box.marks("claude", read("ui/a.ts"))).toBe("Windsurf");
});

it("sends a line that two folders have, where the agent has not loaded it", async () => {
  const line = "- Every handler must check markShared first.\n";
  const box = await followed({ "api/CLAUDE.md": line, "web/AGENTS.md": line });
  expect(await box.marks("claude", read("web/b.ts"))).toBe("Shared");
  expect(await box.marks("claude", read("api/a.ts"))).toBe("");
});

describe("Claude Code's own rules", async () => {
  const box = await followed({
    "CLAUDE.md": rule("Claude"),
    ".claude/rules/ledger.md": `---\npaths: ["ledger/**"]\n---\n- Amounts are markCents.\n`,
    "ledger/sum.ts": "",
  });
  const edit = "sed -i s/a/b/ ledger/sum.ts";

  it("are sent for sed -i, unless a read has loaded them", async () => {
    expect(await box.marks("claude", shell(edit))).toBe("Cents");
    expect(await box.marks("claude", read("ledger/sum.ts", { session_id: "reader" }))).toBe("");
    expect(await box.marks("claude", shell(edit, { session_id: "reader" }))).toBe("");
  });

  it.each([
    ["Plan", "Claude"],
    ["general-purpose", ""],
  ])("for a %s subagent are %j", async (subagent_type, marks) => {
    const task = tool("Agent", { subagent_type, prompt: "Plan the widgets" }, { hook_event_name: "PreToolUse" });
    expect(await box.marks("claude", task)).toBe(marks);
  });
});

describe("the next event follows the file", () => {
  const session = { session_id: "one" };

  it("when its globs change", async () => {
    const scoped = (glob) => `---\nglobs: ${glob}\n---\n${rule("A")}`;
    const box = await followed({ ".cursor/rules/a.mdc": scoped("api/**") });
    const both = async () => [await box.marks("claude", read("api/a.ts")), await box.marks("claude", read("web/a.ts"))];
    expect(await both()).toEqual(["A", ""]);
    box.write(".cursor/rules/a.mdc", scoped("web/**"));
    expect(await both()).toEqual(["", "A"]);
  });

  it.each([
    ["its line", "- Always cache widgets on disk.\n", "- Never cache widgets on disk.\n"],
    ["its title", "# Always\n- Cache widgets on the local disk.\n", "# Never\n- Cache widgets on the local disk.\n"],
  ])("when %s is reversed", async (_, before, after) => {
    const box = await followed({ "CLAUDE.md": before });
    expect(await box.sent("codex", session)).toContain("Always");
    box.write("CLAUDE.md", after);
    expect(await box.sent("codex", session)).toMatch(/WITHDRAWN.*Always.*Never/);
    expect(await box.sent("codex")).not.toContain("Always");
  });

  it("and neither withdraws nor repeats a rule that only moved", async () => {
    const line = "- Widgets are always built with the markMoved flag.\n";
    const box = await followed({ "CLAUDE.md": line });
    expect(await box.marks("codex", session)).toBe("Moved");
    box.write("CLAUDE.md", "");
    box.write(".agents/memory/build.md", line);
    expect(await box.sent("codex", session)).not.toMatch(/WITHDRAWN|markMoved/);
    expect(await box.marks("codex")).toBe("Moved");
  });
});

it("sends equal texts once", async () => {
  const box = await followed({
    "GEMINI.md": rule("Same"),
    "QWEN.md": rule("Same"),
    ".cursor/rules/a.mdc": `---\nglobs: ui/**\n---\n${rule("Same")}${rule("Ui")}`,
    ".github/instructions/a.instructions.md": `---\napplyTo: ui/**\n---\n${rule("Ui")}`,
  });
  expect(await box.marks("claude", { session_id: "one" })).toBe("Same");
  expect(await box.marks("claude", read("ui/a.ts", { session_id: "one" }))).toBe("Ui");
});

it.each([
  [".cursor/rules/a.mdc", "description: Rules: for API\nglobs: api/**", "", ["api/**"]],
  [".cursor/rules/a.mdc", "globs: ui/**", "## async/await\n", ["ui/**"]],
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
  const box = await followed({ [file]: `---\n${front}\n---\n${heading}${rule("A")}` });
  expect((await box.json(["list"])).map((memory) => memory.paths)).toEqual([paths]);
});

it.each([".env", ".git/config"])("does not read a link to %s", async (target) => {
  const box = await followed({ ".gitignore": ".env\n", ".env": "The staging host is otter.\n" }, ({ cwd }) =>
    symlinkSync(target, join(cwd, "CLAUDE.md")),
  );
  expect(await box.json(["list"])).toEqual([]);
});

describe("copies that an import by 0.2.0 left in a pool", () => {
  const painting = "# Always\n- Paint widgets blue.\n";
  const building = "\n## Building\n\n- Widgets are built with make.\n- Widgets ship on Monday.\n";
  const files = {
    "AGENTS.md": painting,
    "GEMINI.md": painting,
    "CLAUDE.md": `- Always cache widgets on disk.\n${building}`,
    "ui/a.ts": "",
  };
  // As that release wrote them for these files.
  const copies = [
    record(1, 'Under "Always": Paint widgets blue.', {
      notes: { file: "AGENTS.md", line: "0e496de65c72", context: "d87cf897c41c", alsoIn: ["GEMINI.md"] },
    }),
    record(2, "Always cache widgets on disk.", { notes: { file: "CLAUDE.md", line: "6ec7e56291f0" } }),
    record(3, 'Under "Building": Widgets are built with make.', { notes: { file: "CLAUDE.md", line: "c81c0ba4f299" } }),
    record(4, 'Under "Building": Widgets ship on Monday.', { notes: { file: "CLAUDE.md", line: "400a47d811cc" } }),
  ];
  const withCopies = async (team, pool = copies) => {
    const box = withNotes(files);
    box.write(box.store, JSON.stringify(pool));
    await box.run(["team", team]);
    return box;
  };
  const words = (sent) => (sent.match(/blue|cache|make|Monday/g) ?? []).sort().join(" ");

  describe.each(["on", "off"])("with team %s", (team) => {
    it("are sent once, and not to an agent that loads the line", async () => {
      const box = await withCopies(team);
      expect(words(await box.sent("claude"))).toBe("blue");
      expect(words(await box.sent("codex"))).toBe("Monday cache make");
      expect(words(await box.sent("copilot"))).toBe("");
    });

    it("are kept from the agent that loads a changed line, warned of for the others, and asked about", async () => {
      const box = await withCopies(team);
      box.write("CLAUDE.md", `- Never cache widgets on disk.\n${building}`);
      expect(await box.sent("claude")).not.toContain("cache");
      expect(await box.sent("codex")).toMatch(/WARNING: its line in CLAUDE.md[^\\]*Always cache/);
      expect((await box.json(["review"])).filter(({ kind }) => kind === "notes")).toMatchObject([
        { memories: [{ id: copies[1].id }] },
      ]);
    });
  });

  it("are stale when a title is reversed in a second file that had the line", async () => {
    const box = await withCopies("off");
    box.write("GEMINI.md", painting.replace("Always", "Never"));
    expect(await box.sent("gemini")).not.toContain("blue");
    expect(await box.sent("claude")).toMatch(/WARNING.*blue/);
  });

  it("go to everybody once confirmed", async () => {
    const box = await withCopies("off");
    rmSync(join(box.cwd, "CLAUDE.md"));
    expect(await box.sent("claude")).toMatch(/WARNING[^\\]*Always cache/);
    await box.run(["confirm", copies[1].id]);
    expect(await box.sent("claude")).toContain("\\n- Always cache");
  });

  it("are not stale because a sparse checkout leaves their file out", async () => {
    const box = withNotes({ "api/CLAUDE.md": files["CLAUDE.md"], "ui/a.ts": "" });
    box.write(box.store, JSON.stringify([{ ...copies[1], notes: { ...copies[1].notes, file: "api/CLAUDE.md" } }]));
    box.git("sparse-checkout", "set", "ui");
    expect(await box.json(["list", "--stale"])).toEqual([]);
  });

  it.each([
    ["pin", { pinned: true }],
    ["cue", { when: ["release"] }],
    ["edit", { content: "Parcels leave after the audit.", updatedAt: "2026-01-01T00:00:00.000Z", was: ["8613a39d"] }],
  ])("are dropped by one question of review, but not one with its own %s", async (_, own) => {
    const box = await withCopies("on", [...copies.slice(0, 3), { ...copies[3], ...own }]);
    const questions = (await box.json(["review"])).filter(({ kind }) => kind === "copies");
    expect(questions.map(({ memories }) => contents(memories))).toEqual([contents(copies.slice(0, 3))]);
  });
});
