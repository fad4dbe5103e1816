import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "@effect/vitest";
import { contents, records } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";

const withNotes = (files) => {
  const box = sandbox();
  for (const [path, text] of Object.entries(files)) box.write(path, text);
  box.commit();
  return box;
};

const suggest = (box, input) => {
  const messages = [
    {
      id: 1,
      method: "initialize",
      params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "t", version: "1" } },
    },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "suggest_memory", arguments: input } },
  ];
  const lines = messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
  return JSON.parse(box.run(["mcp"], { input: lines }).stdout.trim().split("\n").at(-1)).result;
};

const hook = (box, prompt, session_id = "s") =>
  JSON.parse(
    box.run(["hook", "claude"], { input: JSON.stringify({ prompt, session_id, cwd: box.cwd }) }).stdout || "{}",
  );

it("finds the tracked notes and their imports, and nothing outside the repository", () => {
  const box = withNotes({
    "CLAUDE.md": "@docs/rules.md\n@../outside.md",
    "docs/rules.md": "- Use tabs.\n\n@../CLAUDE.md",
    "web/AGENTS.md": "- Use Vitest.",
    "../outside.md": "- Not ours.",
    "README.md": "- Not notes.",
  });
  symlinkSync(join(box.root, "outside.md"), join(box.cwd, "GEMINI.md"));
  box.commit();
  box.write("AGENTS.md", "- Not tracked.");
  for (const args of [["list"], ["setup", "codex"]]) expect(box.run(args).stdout).toContain("propose --notes");
  const { files, proposals } = box.json(["propose", "--notes"]);
  expect(files).toEqual(["CLAUDE.md", "web/AGENTS.md", "docs/rules.md"]);
  expect(contents(proposals)).toEqual(["In web: Use Vitest.", "Use tabs."]);
  expect(contents(box.json(["propose", "--from", "docs", "--from", "AGENTS.md"]).proposals)).toEqual([
    "Use tabs.",
    "Not tracked.",
  ]);
});

it("refuses an exported chat", () => {
  const { status, stderr } = withNotes({ "chat.md": "_**User**_\n\nUse floats." }).run([
    "propose",
    "--from",
    "chat.md",
  ]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("exported chat")]);
});

it("accepts in bulk up to 50 short of the cap, and can be undone", () => {
  const box = withNotes({ "AGENTS.md": Array.from({ length: 30 }, (_, n) => `- Rule ${n} holds.`).join("\n") });
  box.write(box.store, JSON.stringify(records(425)));
  expect(box.json(["propose", "--notes"]).proposals).toHaveLength(30);
  expect(box.run(["accept", "1-99"]).status).toBe(1);
  expect(box.json(["accept", "1-2", "4"])).toHaveLength(3);
  const { stdout, stderr } = box.run(["accept", "--all"]);
  expect([box.json(["list"]).length, stderr]).toEqual([450, expect.stringContaining("5 proposals are left (26-30)")]);
  box.run(/nanocoder-memory (delete .*)/.exec(stdout)[1].split(" "));
  expect(box.json(["list"])).toHaveLength(428);
  expect(box.json(["propose", "--notes"]).proposals).toHaveLength(27);
});

it("notices a line that is rewritten or gone, until that is confirmed", () => {
  const box = withNotes({ "AGENTS.md": "- Deploy the shop on Monday.\n- Use tabs.\n- Squash merges." });
  box.run(["propose", "--notes"]);
  box.run(["accept", "--all"]);
  box.write("AGENTS.md", "- Squash merges.\n- Deploy the shop on Friday.");
  expect(contents(box.json(["list", "--stale"]))).toEqual(["Deploy the shop on Monday.", "Use tabs."]);
  expect(box.json(["propose", "--notes"]).proposals).toMatchObject([{ replacedText: "Deploy the shop on Monday." }]);
  expect(box.run(["accept", "--all"]).stderr).toContain("passes over");
  box.run(["accept", "1"]);
  expect(contents(box.json(["confirm", "--notes"]).memories)).toEqual(["Use tabs."]);
  expect(box.json(["list", "--stale"])).toEqual([]);
});

it("an agent's replacement waits, is announced once, and takes the old one's place when accepted", () => {
  const box = sandbox();
  const { id, content } = box.json(["remember", "--pin", "Amounts are cents."]).memory;
  expect(suggest(box, { content, replaces: "ffffffff" }).isError).toBe(true);
  expect(suggest(box, { content: "Use it.", when: ["password=FAKEpw123"] }).isError).toBe(true);
  suggest(box, { content, paths: ["ledger/**"], when: "refund price", replaces: id.slice(0, 8) });
  expect(
    [hook(box, "hello"), hook(box, "hello", "other")].map(({ systemMessage }) => /suggested/.test(systemMessage)),
  ).toEqual([true, false]);
  expect(box.json(["list"])[0].paths).toBeUndefined();
  expect(box.run(["propose"]).stdout).toMatch(/suggested by the agent.*paths: ledger.*Replaces \w+: Amounts/s);
  box.run(["accept", "1"]);
  expect(box.json(["list"])).toMatchObject([
    { content, pinned: true, paths: ["ledger/**"], when: ["refund", "price"] },
  ]);
  expect(box.json(["list", "--deleted"])).toMatchObject([{ id }]);
});

it.each(["suggest", "cues"])(":memory %s goes on to the model, with what to do", (name) => {
  expect(hook(sandbox(), `:memory ${name}`)).toEqual({
    hookSpecificOutput: {
      hookEventName: "UserPromptSubmit",
      additionalContext: expect.stringContaining("suggest_memory"),
    },
  });
});
