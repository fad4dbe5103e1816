import { execFileSync, execSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import * as toml from "smol-toml";
import { contents } from "../support/records.js";
import { binary, sandbox } from "../support/sandbox.js";

// Release 073a7aa wrote these in /tmp/shop/repo, but for notes.md, the AGENTS.md that it read. None is ever edited.
// They lack the leading dot, so that no agent takes them for this repository's own.
const fixtures = "test/released/fixtures/073a7aa";
const fixture = (name) => readFileSync(join(fixtures, name), "utf8");
const listed = JSON.parse(fixture("list.json"));
const shared = ".nanocoder-memory.jsonl";
const [pin, deploys, cited, cued, , noted] = contents(listed);

const withPools = (options = {}) => {
  const box = sandbox(options);
  cpSync(`${fixtures}/memory`, dirname(box.store), { recursive: true });
  return box;
};

const upgraded = () => {
  const box = withPools();
  box.write("src/db.ts", "export const pool = 1;\n");
  box.write("AGENTS.md", fixture("notes.md"));
  box.write(shared, fixture(shared.slice(1)));
  return box;
};

it("opens its pool whole, keeps it through a write, and sees a cited file or a line of notes change", async () => {
  const box = upgraded();
  await box.run(["remember", "A fact of today."]);
  expect((await box.json(["list"])).slice(0, -1)).toEqual(listed);
  box.write("src/db.ts", "changed");
  box.write("AGENTS.md", "# Notes\n");
  expect(contents(await box.json(["list", "--stale"]))).toEqual([cited, noted]);
});

it("recalls by its pin, by its cues and from its global pool", async () => {
  const box = upgraded();
  const recalled = async (prompt) => contents((await box.json(["recall", prompt])).memories);
  expect(await recalled("chargeback")).toEqual([pin, cued]);
  expect(await recalled("commit subjects")).toEqual([pin, "Commit subjects are imperative."]);
});

it("restores from its trash", async () => {
  const box = upgraded();
  expect(contents((await box.json(["restore"])).memories)).toEqual(["Receipts are printed in duplicate."]);
  expect(contents((await box.json(["restore"])).memories)).toEqual(["Invoices are sent by fax."]);
});

it.each([
  ["followed", [["team", "on"]]],
  ["imported", [["import", shared]]],
  [
    "converted",
    [
      ["team", "on"],
      ["team", "convert"],
    ],
  ],
])("opens its shared file when %s, without the deleted line", async (how, commands) => {
  const box = sandbox();
  box.write(shared, fixture(shared.slice(1)));
  for (const command of commands) expect((await box.run(command)).status).toBe(0);
  const memories = await box.json(how === "imported" ? ["list"] : ["list", "--team"]);
  expect(contents(memories).sort()).toEqual(
    [pin, deploys, cited, cued, noted, "Receipts are printed in duplicate."].sort(),
  );
  expect(memories.find(({ content }) => content === cued)).toMatchObject({
    paths: ["billing/**"],
    when: ["chargeback"],
  });
  if (how === "converted") expect(readdirSync(box.cwd)).not.toContain(shared);
  else expect(box.read(shared)).toBe(fixture(shared.slice(1)));
});

it("opens its log", async () => {
  expect(await upgraded().json(["log"])).toMatchObject([
    { agent: "claude", conversation: "d6c21712", event: "prompt", memories: [{ content: pin }, { content: deploys }] },
  ]);
});

it("finds its pool from another spelling of the origin, by its note of checkouts", async () => {
  const box = withPools({ origin: "ssh://deploy@example.com:2222/acme/shop" });
  expect((await box.json(["status"])).earlierPools).toMatchObject([{ reason: "same-remote", count: listed.length }]);
});

it("opens its proposal list and its inbox", async () => {
  const box = upgraded();
  expect((await box.json(["accept", "1"]))._tag).toBe("AlreadyAccepted");
  expect((await box.json(["accept", "2"])).memory).toMatchObject({
    content: 'Under "Notes": Feature flags must expire after ninety days.',
    category: "project",
  });
  expect((await box.json(["propose"])).proposals).toMatchObject([
    { content: "Webhooks are retried five times.", paths: ["hooks/**"] },
  ]);
});

it("knows what a running conversation was sent", async () => {
  const box = upgraded();
  const answer = (session_id) =>
    box.run(["hook", "claude"], { input: JSON.stringify({ session_id, prompt: "where do deploys go" }) });
  const systemMessage = expect.stringMatching(
    /^This repository shares 6 .* team on\n1 suggested memory waits for you\. Review with: :memory propose$/,
  );
  expect(JSON.parse((await answer("one")).stdout)).toEqual({ systemMessage });
  expect((await answer("two")).stdout).toContain(deploys);
});

const agents = readdirSync(`${fixtures}/setup`);
const filesOf = (agent) =>
  readdirSync(`${fixtures}/setup/${agent}`, { recursive: true }).filter((name) => name.includes("."));
const placeOf = (file) => (file === "opencode.json" ? file : `.${file}`);

const withBinaryOnPath = () => {
  const box = withPools();
  mkdirSync(join(box.root, "bin"));
  symlinkSync(binary, join(box.root, "bin/nanocoder-memory"));
  box.env.PATH = `${join(box.root, "bin")}:${box.env.PATH}`;
  return box;
};

const connected = (names) => {
  const box = withBinaryOnPath();
  for (const agent of names) {
    for (const file of filesOf(agent)) box.write(placeOf(file), fixture(`setup/${agent}/${file}`));
  }
  return box;
};

// Copilot CLI runs Claude Code's hooks, and three agents share .mcp.json, so those three have a project each.
const sharing = ["claude", "copilot", "nanocoder"];
const projects = [...sharing.map((agent) => [agent]), agents.filter((agent) => !sharing.includes(agent))];

describe.each(projects.map((names) => [names.join(", "), names]))("the settings that it wrote for %s", (_, names) => {
  it("count as connected, and `setup --remove` clears them", async () => {
    const box = connected(names);
    expect((await box.json(["status"])).agents).toEqual(
      expect.arrayContaining(names.map((agent) => expect.objectContaining({ agent, scope: "project" }))),
    );
    await box.run(["setup", ...names, "--remove"]);
    expect(box.git("ls-files", "--others")).toBe("");
  });

  it("are upgraded by `setup` to what it writes anew", async () => {
    const settingsAfterSetup = async (box) => {
      expect((await box.run(["setup", ...names])).status).toBe(0);
      const parser = (file) => (file.endsWith(".json") ? JSON.parse : file.endsWith(".toml") ? toml.parse : String);
      const files = box.git("ls-files", "--others").split("\n");
      return files.map((file) => [file, parser(file)(box.read(file))]);
    };
    expect(await settingsAfterSetup(connected(names))).toEqual(await settingsAfterSetup(withBinaryOnPath()));
  });
});

const prompt = "where do deploys go";

it.each([
  ["claude", "claude/settings.json", "UserPromptSubmit"],
  ["codex", "codex/hooks.json", "UserPromptSubmit"],
  ["copilot", "github/hooks/nanocoder-memory.json", "UserPromptSubmit"],
  ["cursor", "cursor/hooks.json", "beforeSubmitPrompt"],
  ["gemini", "gemini/settings.json", "BeforeAgent"],
  ["qwen", "qwen/settings.json", "UserPromptSubmit"],
])("the hook that it wrote for %s still recalls", (agent, file, hook_event_name) => {
  const { cwd, env } = connected([agent]);
  const [entry] = JSON.parse(fixture(`setup/${agent}/${file}`)).hooks[hook_event_name];
  const input = JSON.stringify({ hook_event_name, prompt, ...(agent === "cursor" && { workspace_roots: [cwd] }) });
  const lines = execSync((entry.hooks?.[0] ?? entry).command, { cwd, env, input, encoding: "utf8" }).trim();
  const answer = JSON.parse(lines.split("\n").at(-1));
  const context = { copilot: answer.additionalContext, cursor: answer.additional_context };
  expect(agent in context ? context[agent] : answer.hookSpecificOutput.additionalContext).toContain(deploys);
});

// Each stands in for its agent: it sends a prompt and the reading of a file, and prints what the model would get.
const drivers = {
  opencode: `
    const client = { session: { get: async () => ({ data: {} }) }, tui: { showToast: async () => {} } };
    const on = await plugin.NanocoderMemory({ client, directory: process.cwd() });
    const [message, result] = [{}, { output: "" }];
    await on["chat.message"]({ sessionID: "s" }, { message, parts: [{ type: "text", text: "${prompt}" }] });
    await on["tool.execute.after"]({ tool: "read", sessionID: "s", args: { filePath: "billing/a.ts" } }, result);
    console.log(JSON.stringify([message.system, result.output]));`,
  pi: `
    const on = {};
    plugin.default({ on: (name, handler) => (on[name] = handler) });
    const sessionManager = { getSessionId: () => "s", getSessionFile() {} };
    const ctx = { cwd: process.cwd(), sessionManager, ui: { notify() {} } };
    const start = await on.before_agent_start({ prompt: "${prompt}", systemPrompt: "" }, ctx);
    const result = await on.tool_result({ toolName: "read", input: { path: "billing/a.ts" }, content: [] }, ctx);
    console.log(JSON.stringify([start?.systemPrompt, result?.content[0].text]));`,
};

it.each(Object.keys(drivers))("the plugin that it wrote for %s still recalls, on a prompt and an action", (agent) => {
  const { cwd, env, write } = connected([agent]);
  write("plugin.mjs", fixture(`setup/${agent}/${filesOf(agent).find((file) => file.endsWith(".js"))}`));
  const driver = write("driver.mjs", `import * as plugin from "./plugin.mjs";${drivers[agent]}`);
  expect(JSON.parse(execFileSync(process.execPath, [driver], { cwd, env, encoding: "utf8" }))).toEqual([
    expect.stringContaining(deploys),
    expect.stringContaining(cued),
  ]);
});
