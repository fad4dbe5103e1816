import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "@effect/vitest";
import { record } from "../../support/records.js";
import { inTurn, sandbox } from "../../support/sandbox.js";

const ban = "Never run `terraform destroy`.";
const reason = expect.stringMatching(/^Nothing ran.*Never run `terraform destroy`/s);
const notice = 'Held "terraform destroy" once, for 1 project memory.';

const hooked = (agent = "claude", memories = [record(1, ban)]) => {
  const box = sandbox();
  box.write(box.store, JSON.stringify(memories));
  const send = async (fields) => {
    const input = JSON.stringify({ session_id: "one", conversation_id: "one", cwd: box.cwd, ...fields });
    const { status, stdout } = await box.run(["hook", agent], { input });
    expect(status).toBe(0);
    return stdout.split("\n").flatMap((line) => (line === "" ? [] : [JSON.parse(line)]));
  };
  const attempt = (more = {}) =>
    send({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "terraform destroy" }, ...more });
  return { ...box, send, attempt, isHeld: async (more = {}) => (await attempt(more)).length > 0 };
};

const deny = { permissionDecision: "deny", permissionDecisionReason: reason };
const denied = [{ systemMessage: notice, hookSpecificOutput: { hookEventName: "PreToolUse", ...deny } }];

it.each([
  ["claude", "PreToolUse", "Bash", denied],
  ["codex", "PreToolUse", "Bash", denied],
  ["qwen", "PreToolUse", "run_shell_command", denied],
  ["gemini", "BeforeTool", "run_shell_command", [{ decision: "deny", reason, systemMessage: notice }]],
  ["copilot", "PreToolUse", "Bash", [{ type: "progress", message: notice }, deny]],
  ["cursor", "preToolUse", "Shell", [{ permission: "deny", user_message: reason, agent_message: reason }]],
  ["opencode", "PreToolUse", "bash", [{ hold: reason, notice }]],
  ["pi", "PreToolUse", "bash", [{ hold: reason, notice }]],
  ["nanocoder", "PreToolUse", "execute_bash", [expect.objectContaining({ hold: reason })]],
])("refuses in %s's own words, and grants nothing on the retry", async (agent, hook_event_name, tool_name, answer) => {
  const box = hooked(agent);
  expect(await inTurn([1, 2], () => box.attempt({ hook_event_name, tool_name }))).toEqual([answer, []]);
});

it("holds for a memory that is too long for the agent, with its opening", async () => {
  const [{ hookSpecificOutput }] = await hooked("codex", [record(1, `${ban} ${"More. ".repeat(2000)}`)]).attempt();
  expect(hookSpecificOutput).toMatchObject(deny);
  expect(hookSpecificOutput.permissionDecisionReason).toMatch(/^.{0,3000}\[For the rest see the list_memories tool/s);
});

it("holds a subagent by itself, and holds again after a compaction", async () => {
  const box = hooked();
  expect(await inTurn([{}, { agent_id: "a" }, { agent_id: "a" }, {}], box.isHeld)).toEqual([true, true, false, false]);
  await box.send({ hook_event_name: "SessionStart", source: "compact" });
  expect(await inTurn([{}, {}], box.isHeld)).toEqual([true, false]);
});

it("takes no call of the same reply for a retry", async () => {
  const [claude, pi] = [hooked(), hooked("pi")];
  const replies = { a: "first", b: "first", c: "second" };
  const lines = Object.entries(replies).map(([call, id]) =>
    JSON.stringify({ type: "assistant", message: { id, content: [{ type: "tool_use", id: call }] } }),
  );
  const transcript_path = claude.write("../transcript.jsonl", lines.join("\n"));
  expect([
    await inTurn(Object.keys(replies), (tool_use_id) => claude.isHeld({ tool_use_id, transcript_path })),
    await inTurn(Object.values(replies), (reply_id) => pi.isHeld({ tool_name: "bash", reply_id })),
  ]).toEqual(Array(2).fill([true, true, false]));
});

it("blocks nothing when the hold cannot be recorded, the store is damaged or recall is off", async () => {
  const box = hooked();
  await box.attempt();
  const log = join(
    dirname(box.store),
    readdirSync(dirname(box.store)).find((name) => name.startsWith("sent-")),
  );
  rmSync(log);
  mkdirSync(log);
  expect(await inTurn([{}, { session_id: "" }], box.isHeld)).toEqual([false, false]);
  await box.run(["config", "enabled", "false"]);
  expect(await box.isHeld({ session_id: "two" })).toBe(false);
  await box.run(["config", "enabled", "true"]);
  box.write(box.store, "[{");
  expect(await box.isHeld({ session_id: "two" })).toBe(false);
});

it("holds for notes that the agent loaded, and for nested ones once their folder is touched", async () => {
  const box = hooked("claude", []);
  box.write("CLAUDE.md", "- Never run `make reset`.\n");
  box.write("infra/AGENTS.md", `- ${ban}\n`);
  box.write("infra/main.tf", "");
  box.commit();
  await box.run(["team", "on"]);
  const running = (command, session_id) => box.isHeld({ tool_input: { command }, session_id });
  expect([await running("make reset", "one"), await box.isHeld()]).toEqual([true, false]);
  await box.send({ hook_event_name: "PostToolUse", tool_name: "Read", tool_input: { file_path: "infra/main.tf" } });
  expect([await box.isHeld(), await running("cd infra && terraform destroy", "two")]).toEqual([true, true]);
});

it("shows what will be held, and what was", async () => {
  const box = hooked("claude", []);
  const printed = async (...args) => (await box.run(args)).stdout;
  expect(await printed("remember", ban)).toContain("before they run: terraform destroy");
  expect(await printed("remember", "--before", "git commit", "Be brief.")).toContain("before they run: git commit");
  expect(await printed("list")).toSatisfy(
    (text) => /holds: terraform destroy/.test(text) && /before: git commit/.test(text),
  );
  expect(await printed("recall", "--explain", "--command", "git commit && terraform destroy")).toMatch(
    /held once, for 2 memories.*it forbids: terraform destroy.*before: git commit/s,
  );
  await box.attempt();
  const logged = expect.stringMatching(/hold.*Never run `terraform destroy`/s);
  expect([await printed("log"), (await box.send({ prompt: ":memory log" }))[0].reason]).toEqual([logged, logged]);
});
