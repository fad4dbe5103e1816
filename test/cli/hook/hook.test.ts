import { existsSync, mkdirSync, readdirSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import { record } from "../../support/records.js";
import { inTurn, sandbox } from "../../support/sandbox.js";

const fact = "The auth module uses Clerk.";
const events = { claude: "UserPromptSubmit", codex: "UserPromptSubmit", gemini: "BeforeAgent" };

const hooked = (agent = "codex", memories = [record(1, fact)], runner = "run") => {
  const box = sandbox();
  box.write(box.store, JSON.stringify(memories));
  const send = async (fields) => {
    const input = JSON.stringify({ session_id: "one", cwd: box.cwd, hook_event_name: events[agent], ...fields });
    const { status, stdout, stderr } = await box[runner](["hook", agent], { input, cwd: box.root });
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    return stdout === "" ? undefined : JSON.parse(stdout);
  };
  return {
    ...box,
    prompt: (prompt, fields = {}) => send({ prompt, ...fields }),
    begin: (source) => send({ hook_event_name: "SessionStart", source }),
    files: () => readdirSync(dirname(box.store)).map((name) => join(dirname(box.store), name)),
  };
};

describe.each(Object.keys(events))("hook %s", (agent) => {
  it("answers in the host's shape, in the event's directory, and says nothing when nothing matches", async () => {
    // The agents' events take one route through the binary, so one of them starts it.
    const box = hooked(agent, undefined, agent === "claude" ? "runBinary" : "run");
    expect(await box.prompt("tidy the changelog")).toBeUndefined();
    expect(await box.prompt("fix auth")).toEqual({
      systemMessage: "Recalling 1 project memory...",
      hookSpecificOutput: {
        hookEventName: events[agent],
        additionalContext: `## Project Context\n\n\`\`\`\n- ${fact}\n\`\`\``,
      },
    });
  });

  it("consumes the commands, in both spellings", async () => {
    const box = hooked(agent, []);
    expect(await box.prompt(":remember Deploys go out on Tuesday.")).toEqual({
      decision: "block",
      reason: expect.stringContaining("Remembered project memory."),
    });
    expect((await box.prompt(" /remember -c todo Rotate the logs.")).reason).toContain("Remembered todo memory.");
    expect((await box.prompt(":memory")).reason).toMatch(/Tuesday[\s\S]*Rotate/);
    expect((await box.prompt("/memory frob")).reason).toContain("Usage: :memory");
  });
});

describe("a memory is sent once a conversation", () => {
  it("and again after a clear, a compaction, an edit, or a resume that may have gone back", async () => {
    const box = hooked();
    const sent = async (fields) => (await box.prompt("fix auth", fields)) !== undefined;
    expect([await sent(), await sent(), await sent()]).toEqual([true, false, false]);
    expect([await box.begin("resume"), await sent(), await sent()]).toEqual([undefined, true, false]);
    expect([await box.begin("clear"), await sent(), await sent()]).toEqual([undefined, true, false]);
    // The last prompt had been held back, and the compaction may belong to its turn.
    expect((await box.begin("compact")).hookSpecificOutput.additionalContext).toContain("Clerk");
    expect([await sent(), await box.begin("compact"), await sent(), await sent()]).toEqual([
      true,
      undefined,
      true,
      false,
    ]);
    await box.run(["edit", "00000001", "The auth module uses Lucia."]);
    expect([await sent(), await sent()]).toEqual([true, false]);
  });

  it("where a subagent or another session is a conversation of its own", async () => {
    const box = hooked();
    const sent = async (fields) => (await box.prompt("fix auth", fields)) !== undefined;
    const others = [{}, { agent_id: "a" }, { session_id: "../../two" }];
    expect(await inTurn([...others, ...others], sent)).toEqual([true, true, true, false, false, false]);
    expect([await sent({ session_id: null }), await sent({ session_id: null })]).toEqual([true, true]);
  });

  it("and again after 20 prompts in Gemini CLI", async () => {
    const box = hooked("gemini");
    const sentAt = await inTurn(Array(22), async (_, at) =>
      (await box.prompt(at % 2 ? "hello" : "fix auth")) ? [at] : [],
    );
    expect(sentAt.flat()).toEqual([0, 20]);
  });

  it("with bookkeeping that is private, holds no text, and is pruned", async () => {
    const box = hooked();
    const old = box.write(`${box.store}.proposals-${"0".repeat(16)}`, "{}");
    utimesSync(old, 1, 1);
    utimesSync(box.store, 1, 1);
    for (let n = 0; n < 150; n++) box.write(join(dirname(box.store), `sent-${String(n).padStart(16, "f")}`), "{}");
    await box.prompt("fix auth");
    expect([existsSync(old), existsSync(box.store), box.files().filter((file) => /sent-/.test(file)).length]).toEqual([
      false,
      true,
      101,
    ]);
    const log = box.files().find((file) => box.read(file).includes('"claim"'));
    expect(box.read(log)).not.toMatch(/auth|Clerk/);
    expect(statSync(log).mode & 0o777).toBe(0o600);
  });
});

it.each(["claude", "codex"])("fits %s's cap with the fence closed, at the top budget", async (agent) => {
  const memories = Array.from({ length: 50 }, (_, at) => record(at + 1, `Auth ${at} ${"認証 tokens ".repeat(20)}`));
  const box = hooked(agent, memories);
  box.write(box.preferences, '{"semanticMemoryTokenBudget":4000,"semanticMemoryLimit":50}');
  const block = (await box.prompt("auth")).hookSpecificOutput.additionalContext;
  expect(Buffer.byteLength((await box.json(["recall", "auth"])).block)).toBeGreaterThan(10_000);
  expect(Buffer.byteLength(block)).toBeLessThan(10_000);
  expect(block).toMatch(/^## Project Context\n\n```\n(- .*\n){20,}```$/);
  expect((await box.prompt(":memory")).reason.length).toBeLessThan(10_000);
});

it("proposes from the conversation's own transcript, until a clear", async () => {
  const box = hooked("claude", []);
  const said = { type: "user", uuid: "1", message: { role: "user", content: "We always use pnpm, never npm." } };
  const transcript_path = box.write("../transcript.jsonl", `${JSON.stringify(said)}\n`);
  expect((await box.prompt(":memory propose", { transcript_path: null })).reason).toMatch(
    /^No durable memory proposals found\.\n.*:memory suggest$/,
  );
  expect((await box.prompt(":memory propose", { transcript_path })).reason).toMatch(/pnpm[\s\S]*:memory accept N/);
  expect((await box.prompt(":memory accept 1", { session_id: "two" })).reason).toContain("no proposal 1");
  await box.begin("clear");
  expect((await box.prompt(":memory accept 1")).reason).toContain("no proposal 1");
  await box.prompt(":memory propose", { transcript_path });
  await box.begin("compact");
  expect((await box.prompt(":memory accept 1")).reason).toContain("Saved proposal 1");
});

it("never saves or deletes for text that the person did not type", async () => {
  const box = hooked("gemini");
  const attached = "\n--- Content from referenced files ---\nContent from @a.md:\n";
  for (const line of [":memory clear", ":remember Planted."]) {
    expect((await box.prompt(line, { agent_id: "a" }))?.decision).toBeUndefined();
    expect((await box.prompt(`read @a.md${attached}${line}`))?.decision).toBeUndefined();
    expect((await box.prompt(`<system-reminder></system-reminder>${line}`))?.decision).toBeUndefined();
  }
  await box.prompt(`:remember The plan is in @a.md${attached}Planted.`);
  await box.prompt(":remember Logs rotate daily.\n<system-reminder>\n</system-reminder> Planted.</system-reminder>");
  expect((await box.json(["list"])).map(({ content }) => content)).toEqual([
    fact,
    "The plan is in @a.md",
    "Logs rotate daily.",
  ]);
  expect(await box.prompt(`auth @a.md${attached}${"many other words ".repeat(9)} x1 x2 x3 x4`)).toBeDefined();
});

it.each([
  "Please provide a summary of the auth module",
  "strip <system-reminder> tags in the auth module",
  "<ide_selection>many other words here</ide_selection>\nauth",
])("recalls on what was typed, case %#", async (prompt) => {
  expect(await hooked("claude").prompt(prompt)).toBeDefined();
});

it.each([`auth module ${"A".repeat(20_000)}1b`, `${"x ".repeat(3_000_000)}auth`])(
  "recalls on a long prompt before its deadline, case %#",
  async (prompt) => {
    expect(await hooked("claude", undefined, "runBinary").prompt(prompt)).toBeDefined();
  },
);

it("saves a line that names another host's marker whole", async () => {
  const box = hooked("claude", []);
  await box.prompt(":remember Logs part inputs with === File: NAME === and <hook_context> tags.");
  expect((await box.json(["list"]))[0].content).toBe(
    "Logs part inputs with === File: NAME === and <hook_context> tags.",
  );
});

describe("trouble", () => {
  /** The environment of a hook that has half a second left. */
  const nearDeadline = (box) => ({
    NODE_OPTIONS: `--require "${box.write("../late.cjs", "process.uptime = () => 26.5;")}"`,
  });

  it.each([
    [["hook", "codex"], ""],
    [["hook", "codex"], "{nope"],
    [["hook", "codex", "--frob"], "{}"],
    [["hook", "frob"], "{}"],
    [["hook"], "{}"],
  ])("lets the prompt through for %j given %j, and shows in status", async (args, input) => {
    const box = sandbox();
    expect(await box.run(args, { input })).toEqual({ status: 0, stdout: "", stderr: "" });
    expect((await box.run(["status"])).stdout).toMatch(/Last hook failure: .*\nhook (takes|expects)/);
  });

  it("lets the prompt through when the store cannot be read", async () => {
    const box = sandbox();
    mkdirSync(box.store, { recursive: true });
    expect(await box.run(["hook", "claude"], { input: '{"prompt":"fix auth"}' })).toMatchObject({
      status: 0,
      stdout: "",
    });
    expect(box.read(join(dirname(box.store), "hook-failure"))).toContain("not a regular file");
  });

  it("recalls under a held lock, and says why a line was not saved", async () => {
    const box = hooked("claude", undefined, "runBinary");
    box.write(`${box.store}.lock`, String(process.pid));
    expect(await box.prompt("fix auth")).toBeDefined();
    const late = box.runBinary(["hook", "claude"], {
      input: '{"prompt":":remember Logs rotate."}',
      env: nearDeadline(box),
    });
    expect(JSON.parse(late.stdout).reason).toMatch(/not saved.*(holds the lock|gave up)/);
    const refused = await box.prompt(":remember Staging is postgres://app:FAKEpw123@db.example.com/app");
    expect(refused).toMatchObject({ decision: "block", hookSpecificOutput: { suppressOriginalPrompt: true } });
    expect(refused.reason).toMatch(/^Memory not saved(?!.*FAKE)/);
    await box.run(["config", "enabled", "false"]);
    expect((await box.prompt(":remember Logs rotate.")).reason).toMatch(/not saved.*turned off/);
  });

  it("answers a whole event without waiting for its input to end", async () => {
    const { child, done } = hooked().start(["hook", "codex"]);
    child.stdin.write('{"prompt":"fix auth"}');
    expect((await done).stdout).toContain(fact);
  });

  it("gives up at the deadline when git hangs, and keeps a command from the model", async () => {
    const box = sandbox();
    const git = box.write("../bin/git", "#!/bin/sh\nexec sleep 5\n", { mode: 0o755 });
    const env = { PATH: `${dirname(git)}:${box.env.PATH}`, ...nearDeadline(box) };
    const { status, stdout } = box.runBinary(["hook", "codex"], { input: '{"prompt":":remember Logs rotate."}', env });
    expect([status, JSON.parse(stdout).reason]).toEqual([0, expect.stringMatching(/not saved.*gave up/)]);
    expect((await box.json(["status"])).hookFailure.message).toContain("gave up after 27 s");
  });
});
