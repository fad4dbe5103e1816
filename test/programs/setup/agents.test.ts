import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "@effect/vitest";
import { hookCommands, withoutShell } from "../../../src/layers/agents/hook-command.js";
import { agents } from "../../../src/layers/agents/known/index.js";
import { contents } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";

const fact = "The auth module uses Clerk.";
const names = agents.map(({ name }) => name);

const withFact = async () => {
  const box = sandbox();
  await box.run(["remember", fact]);
  const hook = async (agent, event, env = {}) =>
    (await box.run(["hook", agent], { input: JSON.stringify({ cwd: box.cwd, session_id: "s", ...event }), env }))
      .stdout;
  return { box, hook };
};

it("setting up every agent and removing them leaves the repository as it was", async () => {
  const box = sandbox();
  const own = {
    ".cursor/hooks.json": '{"version":1}',
    "opencode.json": '{\n  "model": "m"\n}\n',
    ".github/ci.yml": "",
  };
  for (const [path, text] of Object.entries(own)) box.write(path, text);
  const tree = () => readdirSync(box.cwd, { recursive: true }).sort();
  const before = tree();
  expect((await box.run(["setup", ...names])).stdout).toContain("untested");
  expect((await box.json(["status"])).agents.map(({ agent }) => agent)).toEqual(names);
  await box.run(["setup", "--remove"]);
  expect([tree(), Object.keys(own).map(box.read)]).toEqual([before, Object.values(own)]);
});

it("setup alone takes the agents that the person has used", async () => {
  const box = sandbox();
  expect((await box.run(["setup"])).status).toBe(2);
  box.write(join(box.env.HOME, ".qwen/settings.json"), "{}");
  expect((await box.json(["setup"])).changes.map(({ agent }) => agent)).toEqual(["qwen", "qwen"]);
  expect((await box.run(["setup", "qwen", "--local"])).stderr).toContain("--user");
});

it("status gives each agent's verdict, with the one thing to do", async () => {
  const { box, hook } = await withFact();
  const verdict = async (agent, options) =>
    (await box.json(["status"], options)).readiness.find((one) => one.agent === agent);
  expect(await verdict("claude")).toMatchObject({ recalls: "no", todo: "Run: nanocoder-memory setup claude" });
  await box.run(["setup", "claude", "gemini"]);
  expect([(await verdict("claude")).recalls, (await verdict("copilot")).recalls]).toEqual(["unproven", "unproven"]);
  await hook("claude", { prompt: "hello" });
  expect(await verdict("claude")).toMatchObject({ recalls: "yes", lastCalled: expect.any(String) });
  box.write("sub/a", "");
  expect(await verdict("gemini", { cwd: join(box.cwd, "sub") })).toMatchObject({
    recalls: "no",
    todo: expect.stringContaining("--user"),
  });
  box.write(".claude/settings.json", `// ours\n${box.read(".claude/settings.json")}`);
  expect(await verdict("claude")).toMatchObject({ recalls: "no", todo: expect.stringContaining("strict JSON") });
  box.write(".gemini/settings.json", box.read(".gemini/settings.json").replaceAll("/dist/bin/", "/gone/"));
  expect((await verdict("gemini")).todo).toContain("is not found");
});

it("hook claude answers Copilot CLI and Cursor in their shapes, once beside their own hooks", async () => {
  const { box, hook } = await withFact();
  const copilot = { prompt: "fix auth", timestamp: "1" };
  expect(
    (await hook("claude", copilot, { COPILOT_CLI: "1" }))
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { type: "progress", message: "Recalling 1 project memory..." },
    { additionalContext: expect.stringContaining(fact) },
  ]);
  const cursor = {
    hook_event_name: "beforeSubmitPrompt",
    cwd: undefined,
    workspace_roots: [box.cwd],
    conversation_id: "c",
    generation_id: "g",
  };
  expect(JSON.parse(await hook("claude", { ...cursor, prompt: "fix auth" }))).toEqual({
    continue: true,
    additional_context: expect.stringContaining(fact),
  });
  expect((await hook("copilot", copilot)) + (await hook("cursor", { ...cursor, prompt: "fix auth" }))).toBe("");
  const command = { ...cursor, prompt: "/remember Use tabs." };
  expect([JSON.parse(await hook("cursor", command)).continue, await hook("claude", command)]).toEqual([false, ""]);
});

it("stays with the session's project when the model moves into another repository", async () => {
  const { box, hook } = await withFact();
  box.git("init", "-q", "vendor");
  const [moved, env] = [{ cwd: join(box.cwd, "vendor") }, { CLAUDE_PROJECT_DIR: box.cwd }];
  expect(await hook("claude", { ...moved, prompt: "fix auth" }, env)).toContain(fact);
  await hook("claude", { ...moved, prompt: ":remember Use tabs." }, env);
  expect(await box.json(["list"])).toHaveLength(2);
});

it("sends again after a rewind, and after a compaction in the same turn", async () => {
  const { box, hook } = await withFact();
  const transcript_path = join(box.root, "transcript.jsonl");
  const record = (...records) => box.write(transcript_path, records.map((one) => JSON.stringify(one)).join("\n"));
  const ask = () => hook("claude", { prompt: "fix auth", transcript_path });
  const chain = [{ uuid: "a" }, { uuid: "b", parentUuid: "a", attachment: await ask() }];
  record(...chain);
  expect(await ask()).toBe("");
  record(...chain, { uuid: "c", parentUuid: "a" });
  expect(await ask()).toContain(fact);
  record(...chain);
  expect(await ask()).toBe("");
  expect(await hook("claude", { hook_event_name: "SessionStart", source: "compact" })).toContain(fact);
});

it("does not repeat what the bridge has put in the prompt", async () => {
  const { box, hook } = await withFact();
  const prompt = `fix auth\n\n${(await box.run(["recall", "auth"])).stdout}`;
  expect((await hook("qwen", { prompt })) + (await hook("qwen", { prompt: "fix auth" }))).toBe("");
  expect(await hook("opencode", { prompt: "fix auth" }, { NANOCODER_MEMORY_BRIDGE: "1" })).toBe("");
});

it("stores what was typed, though Gemini CLI spaces it out", async () => {
  const { box, hook } = await withFact();
  const attached = "\n--- Content from referenced files ---\nContent from @README.md:\nHello";
  await hook("gemini", { hook_event_name: "BeforeAgent", prompt: `:remember Use vue @3, see @README.md${attached}` });
  expect(contents(await box.json(["list", "vue"]))).toEqual(["Use vue@3, see @README.md"]);
});

it("writes commands that Windows can run", () => {
  const gemini = agents.find(({ name }) => name === "gemini");
  expect(hookCommands(["C:\\My Node\\node.exe", "x.cjs"], gemini, true).plain).toBe(
    '& "C:/My Node/node.exe" x.cjs hook gemini',
  );
  expect(withoutShell(["nanocoder-memory"], true)).toEqual(["cmd", "/c", "nanocoder-memory"]);
});
