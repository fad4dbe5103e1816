import { cpSync, mkdirSync, readdirSync, readFileSync, realpathSync, renameSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "@effect/vitest";
import * as toml from "smol-toml";
import { hashOf } from "../../src/schema/text/hash.js";
import { contents } from "../support/records.js";
import { binary, sandbox } from "../support/sandbox.js";

// Release e06df07 wrote these, but for notes.md, the NOTES.md that it read. None is ever edited.
// They lack the leading dot, so that no agent takes them for this repository's own.
const fixtures = "test/released/fixtures/e06df07";
const fixture = (name) => readFileSync(join(fixtures, name), "utf8");
const listed = JSON.parse(fixture("list.json"));
const shared = ".nanocoder-memory.jsonl";
const [pin, deploys, cited, cued, noted, teamPin, teamCited] = contents(listed);

const upgraded = () => {
  const box = sandbox();
  cpSync(`${fixtures}/memory`, dirname(box.store), { recursive: true });
  // This file is named for the checkout's path.
  renameSync(`${box.store}.seen-2df9266145e5fb78`, `${box.store}.seen-${hashOf(realpathSync(box.cwd))}`);
  box.write("src/db.ts", "export const pool = 1;\n");
  box.write("NOTES.md", fixture("notes.md"));
  box.write(shared, fixture(shared.slice(1)));
  return box;
};
const answer = async (box, session_id, agent = "claude") =>
  (await box.run(["hook", agent], { input: JSON.stringify({ session_id, prompt: "where do deploys go" }) })).stdout;

it("opens its pool and the team's file whole, keeps them through a write, and sees files and notes change", async () => {
  const box = upgraded();
  await box.run(["remember", "A fact of today."]);
  await box.run(["remember", "--team", "Lunch is today at noon."]);
  expect((await box.json(["list"])).filter(({ content }) => !content.includes("today"))).toMatchObject(listed);
  expect(box.read(shared).split("\n")).toEqual(expect.arrayContaining(fixture(shared.slice(1)).split("\n")));
  expect(await box.json(["list", "--stale"])).toEqual([]);
  box.write("src/db.ts", "changed");
  box.write("NOTES.md", "# Notes\n");
  expect(contents(await box.json(["list", "--stale"]))).toEqual([cited, noted, teamCited]);
});

it("recalls by its pins, its cues and its global pool, and restores from its trash", async () => {
  const box = upgraded();
  const recalled = async (prompt) => contents((await box.json(["recall", prompt])).memories);
  expect(await recalled("chargeback")).toEqual([pin, teamPin, cued]);
  expect(await recalled("commit subjects")).toEqual([pin, teamPin, "Commit subjects are imperative."]);
  expect(contents((await box.json(["restore"])).memories)).toEqual(["Invoices are sent by fax."]);
});

it("knows which of the person's memories were sent, and what they have seen of the team's file", async () => {
  const box = upgraded();
  const again = await answer(box, "one");
  for (const text of [pin, deploys, "changed", "Project Context"]) expect(again).not.toContain(text);
  box.write(shared, box.read(shared).replace("take a timeout", "take a deadline"));
  const { systemMessage, hookSpecificOutput } = JSON.parse(await answer(box, "two"));
  expect(hookSpecificOutput.additionalContext).toContain(deploys);
  expect(systemMessage).toContain("memories have changed in .nanocoder-memory.jsonl");
});

const filesOf = (agent) =>
  readdirSync(`${fixtures}/setup/${agent}`, { recursive: true }).filter((name) => name.includes("."));

const withBinaryOnPath = () => {
  const box = sandbox();
  mkdirSync(join(box.root, "bin"));
  symlinkSync(binary, join(box.root, "bin/nanocoder-memory"));
  box.env.PATH = `${join(box.root, "bin")}:${box.env.PATH}`;
  return box;
};

const connected = (agent) => {
  const box = withBinaryOnPath();
  for (const file of filesOf(agent))
    box.write(file === "opencode.json" ? file : `.${file}`, fixture(`setup/${agent}/${file}`));
  return box;
};

const advice = (agent) => `may not arrive. Run: nanocoder-memory setup ${agent}`;
const status = async (box) => (await box.run(["status"])).stdout.replace(/\s+/g, " ");

it.each(readdirSync(`${fixtures}/setup`))("`status` asks for `setup %s`, which replaces its hooks", async (agent) => {
  const settingsAfterSetup = async (box) => {
    expect((await box.run(["setup", agent])).status).toBe(0);
    const parser = (file) => (file.endsWith(".json") ? JSON.parse : file.endsWith(".toml") ? toml.parse : String);
    const files = box.git("ls-files", "--others").split("\n");
    return files.map((file) => [file, parser(file)(box.read(file))]);
  };
  const box = connected(agent);
  expect(await status(box)).toContain(advice(agent));
  expect(await settingsAfterSetup(box)).toEqual(await settingsAfterSetup(withBinaryOnPath()));
  expect(await status(box)).not.toContain("earlier release");
});

it("says once in the chat to run `setup`", async () => {
  const box = connected("claude");
  expect(await answer(box, "one")).toContain(advice("claude"));
  expect((await answer(box, "one")) + (await answer(box, "two"))).not.toContain("earlier release");
});

it("keeps the person's own hooks and permissions, and does not take them for old ones", async () => {
  const box = connected("claude");
  const file = ".claude/settings.json";
  const { hooks } = JSON.parse(box.read(file));
  const own = { type: "command", command: "nanocoder-memory export > backup.json", timeout: 10 };
  const otherServer = { type: "mcp_tool", server: "audit", tool: "on_event" };
  const permissions = { deny: ["Read(.env)"] };
  hooks.PostToolBatch[0].hooks.push(otherServer);
  hooks.UserPromptSubmit[0].hooks.unshift(own);
  box.write(file, JSON.stringify({ permissions, hooks }, null, 2));
  await box.run(["setup", "claude"]);
  const kept = { PostToolBatch: [{ hooks: [otherServer] }], UserPromptSubmit: [{ hooks: [own] }] };
  expect(JSON.parse(box.read(file))).toMatchObject({
    permissions,
    hooks: { ...kept, UserPromptSubmit: [{ hooks: [own, { timeout: 30 }] }] },
  });
  expect((await status(box)) + (await answer(box, "one"))).not.toContain("earlier release");
  await box.run(["setup", "claude", "--remove"]);
  expect(JSON.parse(box.read(file))).toEqual({ permissions, hooks: kept });
});

it("leaves no trace of an event that an old agent refuses, even in a file that was put on one line", async () => {
  const box = connected("claude");
  box.write(".claude/settings.json", JSON.stringify(JSON.parse(box.read(".claude/settings.json"))));
  await box.run(["setup", "claude"]);
  expect(box.read(".claude/settings.json")).not.toMatch(/PostToolBatch|mcp_tool/);
});

it("asks for `setup --user` while only the person's own settings are old", async () => {
  const box = withBinaryOnPath();
  await box.run(["setup", "claude"]);
  box.write(join(box.env.HOME, ".claude/settings.json"), fixture("setup/claude/claude/settings.json"));
  expect(await status(box)).toContain(advice("claude --user"));
});
