import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "@effect/vitest";
import { hookCommands, withoutShell } from "../../../src/programs/agents/setup-steps.js";
import { agents } from "../../../src/schema/agents/known/index.js";
import { contents } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";

const fact = "The auth module uses Clerk.";
const names = agents.map(({ name }) => name);

const withFact = () => {
  const box = sandbox();
  box.run(["remember", fact]);
  const hook = (agent, event, env = {}) =>
    box.run(["hook", agent], { input: JSON.stringify({ cwd: box.cwd, session_id: "s", ...event }), env }).stdout;
  return { box, hook };
};

it("setting up every agent and removing them leaves the repository as it was", () => {
  const box = sandbox();
  const own = {
    ".cursor/hooks.json": '{"version":1}',
    "opencode.json": '{\n  "model": "m"\n}\n',
    ".github/ci.yml": "",
  };
  for (const [path, text] of Object.entries(own)) box.write(path, text);
  const tree = () => readdirSync(box.cwd, { recursive: true }).sort();
  const before = tree();
  expect(box.run(["setup", ...names]).stdout).toContain("untested");
  expect(box.json(["status"]).agents.map(({ agent }) => agent)).toEqual(names);
  box.run(["setup", "--remove"]);
  expect([tree(), Object.keys(own).map(box.read)]).toEqual([before, Object.values(own)]);
});

it("setup alone takes the agents that the person has used", () => {
  const box = sandbox();
  expect(box.run(["setup"]).status).toBe(2);
  box.write(join(box.env.HOME, ".qwen/settings.json"), "{}");
  expect(box.json(["setup"]).changes.map(({ agent }) => agent)).toEqual(["qwen", "qwen"]);
  expect(box.run(["setup", "qwen", "--local"]).stderr).toContain("--user");
});

it("status gives each agent's verdict, with the one thing to do", () => {
  const { box, hook } = withFact();
  const verdict = (agent, options) => box.json(["status"], options).readiness.find((one) => one.agent === agent);
  expect(verdict("claude")).toMatchObject({ recalls: "no", todo: "Run: nanocoder-memory setup claude" });
  box.run(["setup", "claude", "gemini"]);
  expect([verdict("claude").recalls, verdict("copilot").recalls]).toEqual(["unproven", "unproven"]);
  hook("claude", { prompt: "hello" });
  expect(verdict("claude")).toMatchObject({ recalls: "yes", lastCalled: expect.any(String) });
  box.write("sub/a", "");
  expect(verdict("gemini", { cwd: join(box.cwd, "sub") })).toMatchObject({
    recalls: "no",
    todo: expect.stringContaining("--user"),
  });
  box.write(".claude/settings.json", `// ours\n${box.read(".claude/settings.json")}`);
  expect(verdict("claude")).toMatchObject({ recalls: "no", todo: expect.stringContaining("strict JSON") });
  box.write(".gemini/settings.json", box.read(".gemini/settings.json").replaceAll("/dist/bin/", "/gone/"));
  expect(verdict("gemini").todo).toContain("is not found");
});

it("hook claude answers Copilot CLI and Cursor in their shapes, once beside their own hooks", () => {
  const { box, hook } = withFact();
  const copilot = { prompt: "fix auth", timestamp: "1" };
  expect(
    hook("claude", copilot, { COPILOT_CLI: "1" })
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
  expect(JSON.parse(hook("claude", { ...cursor, prompt: "fix auth" }))).toEqual({
    continue: true,
    additional_context: expect.stringContaining(fact),
  });
  expect(hook("copilot", copilot) + hook("cursor", { ...cursor, prompt: "fix auth" })).toBe("");
  const command = { ...cursor, prompt: "/remember Use tabs." };
  expect([JSON.parse(hook("cursor", command)).continue, hook("claude", command)]).toEqual([false, ""]);
});

it("stays with the session's project when the model moves into another repository", () => {
  const { box, hook } = withFact();
  box.git("init", "-q", "vendor");
  const [moved, env] = [{ cwd: join(box.cwd, "vendor") }, { CLAUDE_PROJECT_DIR: box.cwd }];
  expect(hook("claude", { ...moved, prompt: "fix auth" }, env)).toContain(fact);
  hook("claude", { ...moved, prompt: ":remember Use tabs." }, env);
  expect(box.json(["list"])).toHaveLength(2);
});

it("sends again after a rewind, and after a compaction in the same turn", () => {
  const { box, hook } = withFact();
  const transcript_path = join(box.root, "transcript.jsonl");
  const record = (...records) => box.write(transcript_path, records.map((one) => JSON.stringify(one)).join("\n"));
  const ask = () => hook("claude", { prompt: "fix auth", transcript_path });
  const chain = [{ uuid: "a" }, { uuid: "b", parentUuid: "a", attachment: ask() }];
  record(...chain);
  expect(ask()).toBe("");
  record(...chain, { uuid: "c", parentUuid: "a" });
  expect(ask()).toContain(fact);
  record(...chain);
  expect(ask()).toBe("");
  expect(hook("claude", { hook_event_name: "SessionStart", source: "compact" })).toContain(fact);
});

it("does not repeat what the bridge has put in the prompt", () => {
  const { box, hook } = withFact();
  const prompt = `fix auth\n\n${box.run(["recall", "auth"]).stdout}`;
  expect(hook("qwen", { prompt }) + hook("qwen", { prompt: "fix auth" })).toBe("");
  expect(hook("opencode", { prompt: "fix auth" }, { NANOCODER_MEMORY_BRIDGE: "1" })).toBe("");
});

it("stores what was typed, though Gemini CLI spaces it out", () => {
  const { box, hook } = withFact();
  const attached = "\n--- Content from referenced files ---\nContent from @README.md:\nHello";
  hook("gemini", { hook_event_name: "BeforeAgent", prompt: `:remember Use vue @3, see @README.md${attached}` });
  expect(contents(box.json(["list", "vue"]))).toEqual(["Use vue@3, see @README.md"]);
});

it("writes commands that Windows can run", () => {
  const gemini = agents.find(({ name }) => name === "gemini");
  expect(hookCommands(["C:\\My Node\\node.exe", "x.cjs"], gemini, true).plain).toBe(
    '& "C:/My Node/node.exe" x.cjs hook gemini',
  );
  expect(withoutShell(["nanocoder-memory"], true)).toEqual(["cmd", "/c", "nanocoder-memory"]);
});
