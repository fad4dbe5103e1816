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

const suggest = async (box, input) => {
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
  return JSON.parse((await box.run(["mcp"], { input: lines })).stdout.trim().split("\n").at(-1)).result;
};

const hook = async (box, prompt, session_id = "s") =>
  JSON.parse(
    (await box.run(["hook", "claude"], { input: JSON.stringify({ prompt, session_id, cwd: box.cwd }) })).stdout || "{}",
  );

it("finds the tracked notes and their imports, and nothing outside the repository", async () => {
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
  expect((await box.run(["setup", "codex"])).stdout).toContain("team on");
  await box.run(["team", "on"]);
  expect(contents(await box.json(["list"])).sort()).toEqual(["In web: Use Vitest.", "Use tabs."]);
  await box.run(["team", "off"]);
  expect(contents((await box.json(["propose", "--from", "docs", "--from", "AGENTS.md"])).proposals)).toEqual([
    "Use tabs.",
    "Not tracked.",
  ]);
});

it("does not bring back a deleted fact unasked", async () => {
  const box = withNotes({ "notes.md": "- Use tabs." });
  const proposeAndAccept = async () => {
    await box.run(["propose", "--from", "notes.md"]);
    await box.run(["accept", "--all"]);
    return box.json(["list"]);
  };
  await box.run(["delete", (await proposeAndAccept())[0].id]);
  expect(await proposeAndAccept()).toEqual([]);
});

it("refuses an exported chat", async () => {
  const { status, stderr } = await withNotes({ "chat.md": "_**User**_\n\nUse floats." }).run([
    "propose",
    "--from",
    "chat.md",
  ]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("exported chat")]);
});

it("accepts in bulk up to 50 short of the cap, and can be undone", async () => {
  const box = withNotes({ "AGENTS.md": Array.from({ length: 30 }, (_, n) => `- Rule ${n} holds.`).join("\n") });
  box.write(box.store, JSON.stringify(records(425)));
  expect((await box.json(["propose", "--from", "AGENTS.md"])).proposals).toHaveLength(30);
  expect((await box.run(["accept", "1-99"])).status).toBe(1);
  expect(await box.json(["accept", "1-2", "4"])).toHaveLength(3);
  const { stdout, stderr } = await box.run(["accept", "--all"]);
  expect([(await box.json(["list"])).length, stderr]).toEqual([
    450,
    expect.stringContaining("5 proposals are left (26-30)"),
  ]);
  await box.run(/nanocoder-memory (delete .*)/.exec(stdout)[1].split(" "));
  expect(await box.json(["list"])).toHaveLength(428);
  expect((await box.json(["propose", "--from", "AGENTS.md"])).proposals).toHaveLength(27);
});

it("an agent's replacement waits, is announced once, and takes the old one's place when accepted", async () => {
  const box = sandbox();
  const { id, content } = (await box.json(["remember", "--pin", "Amounts are cents."])).memory;
  expect((await suggest(box, { content, replaces: "ffffffff" })).isError).toBe(true);
  expect((await suggest(box, { content: "Use it.", when: ["password=FAKEpw123"] })).isError).toBe(true);
  await suggest(box, { content, paths: ["ledger/**"], when: "refund price", replaces: id.slice(0, 8) });
  expect(
    [await hook(box, "hello"), await hook(box, "hello", "other")].map(({ systemMessage }) =>
      /suggested/.test(systemMessage),
    ),
  ).toEqual([true, false]);
  expect((await box.json(["list"]))[0].paths).toBeUndefined();
  expect((await box.run(["propose"])).stdout).toMatch(
    /agent suggests these cues.*Amounts are cents\. +ledger\S+ +refund price/s,
  );
  await box.run(["accept", "1"]);
  expect(await box.json(["list"])).toMatchObject([
    { id, content, pinned: true, paths: ["ledger/**"], when: ["refund", "price"] },
  ]);
  await suggest(box, { content: "Amounts are mills.", replaces: id });
  expect((await box.run(["propose"])).stdout).toMatch(/suggested by the agent.*paths: ledger.*Replaces \w+: Amounts/s);
  await box.run(["accept", "1"]);
  expect(await box.json(["list"])).toMatchObject([
    { content: "Amounts are mills.", pinned: true, paths: ["ledger/**"] },
  ]);
  expect(await box.json(["list", "--deleted"])).toMatchObject([
    { id, deletedAs: "edited" },
    { id, deletedAs: "deleted" },
  ]);
});

it.each([
  ["suggest", "suggest_memory"],
  ["cues", "suggest_cues"],
])(":memory %s goes on to the model, with what to do", async (name, tool) => {
  expect(await hook(sandbox(), `:memory ${name}`)).toEqual({
    hookSpecificOutput: {
      hookEventName: "UserPromptSubmit",
      additionalContext: expect.stringContaining(tool),
    },
  });
});
