import { readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import { record } from "../../support/records.js";
import { inTurn, sandbox } from "../../support/sandbox.js";

const cents = "Amounts are whole cents.";
const stored = [record(1, cents, { paths: ["ledger/**"], when: ["discount"] }), record(2, "We use uv, never pip.")];

const hooked = (agent = "claude", memories = stored) => {
  const box = sandbox();
  box.write(box.store, JSON.stringify(memories));
  box.write("ledger/sum.go", "package ledger");
  const input = (fields) => JSON.stringify({ session_id: "one", cwd: box.cwd, ...fields });
  const send = async (fields) => {
    const { status, stdout, stderr } = await box.run(["hook", agent], { input: input(fields) });
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    return stdout === "" ? undefined : JSON.parse(stdout);
  };
  const context = async (fields) => (await send(fields))?.hookSpecificOutput?.additionalContext ?? "";
  const hook_event_name = agent === "gemini" ? "AfterTool" : "PostToolUse";
  const tool = (tool_name, tool_input, more = {}) => context({ hook_event_name, tool_name, tool_input, ...more });
  return {
    ...box,
    input,
    send,
    tool,
    prompt: (prompt) => context({ prompt }),
    open: (path = "ledger/sum.go", more = {}) => tool("Read", { file_path: join(box.cwd, path) }, more),
    ours: () => readdirSync(dirname(box.store)).map((name) => join(dirname(box.store), name)),
  };
};

it.each([
  ["claude", "Write", { file_path: "ledger/new.go", content: "package ledger" }],
  ["claude", "Bash", { command: "cd ledger && head -5 sum.go" }],
  ["codex", "Bash", { command: "sed -n '1,80p' ledger/sum.go" }],
  ["codex", "apply_patch", { command: "*** Begin Patch\n*** Update File: ledger/sum.go\n+x\n*** End Patch" }],
  ["gemini", "read_file", { file_path: "ledger/sum.go" }],
  ["gemini", "run_shell_command", { command: "cat sum.go", dir_path: "ledger" }],
])("%s's %s brings the memory of its file, once, without the cues", async (agent, name, input) => {
  const box = hooked(agent);
  expect([await box.tool(name, input), await box.tool(name, input)]).toEqual([
    `## Project Context\n\n\`\`\`\n- ${cents}\n\`\`\``,
    "",
  ]);
});

it("sends a memory once across prompts, actions and parallel calls", async () => {
  const box = hooked();
  expect([await box.prompt("discount"), await box.open()]).toEqual([expect.stringContaining(cents), ""]);
  const read = { hook_event_name: "PostToolUse", tool_name: "Read", tool_input: { file_path: "ledger/sum.go" } };
  const calls = Array.from({ length: 3 }, () => box.start(["hook", "claude"]));
  for (const { child } of calls) child.stdin.end(box.input({ ...read, session_id: "two" }));
  const answers = await Promise.all(calls.map(({ done }) => done));
  expect(answers.filter(({ stdout }) => stdout.includes(cents))).toHaveLength(1);
});

it("sends each file its memory whatever the turn has spent, and obeys the switch", async () => {
  const many = Array.from({ length: 10 }, (_, n) =>
    record(n + 1, `Rule ${n}. ${"Word ".repeat(20)}`, { paths: [`f${n}`] }),
  );
  const box = hooked("claude", many);
  await box.run(["config", "budget", "60"]);
  const given = await inTurn(many.slice(0, -1), (_, n) => box.open(`f${n}`));
  expect(given).toEqual(given.map((_, n) => expect.stringContaining(`Rule ${n}.`)));
  await box.run(["config", "enabled", "false"]);
  expect(await box.open("f9")).toBe("");
});

it.each([
  ["claude", "PreToolUse", "Agent", "updatedInput"],
  ["gemini", "BeforeTool", "invoke_agent", "tool_input"],
])(
  "gives %s's subagent its memories after the task, and approves nothing",
  async (agent, hook_event_name, tool_name, key) => {
    const tool_input = { prompt: "Task: the discount", agent_name: "helper" };
    const prompt = expect.stringMatching(/^Task: the discount\n\n## Project Context[\s\S]*cents/);
    expect(await hooked(agent).send({ hook_event_name, tool_name, tool_input })).toEqual({
      hookSpecificOutput: { hookEventName: hook_event_name, [key]: { ...tool_input, prompt } },
    });
  },
);

it("answers no odd tool event, and a host's notification counts for nothing", async () => {
  const box = hooked();
  for (const tool_input of [null, 7, "{", { file_path: 7, command: {} }, { file_path: "/etc/ledger/sum.go" }])
    expect(await box.tool("Read", tool_input)).toBe("");
  expect(
    await box.send({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "pip" } }),
  ).toBeUndefined();
  expect(await box.prompt("<task-notification>\nthe discount is done\n</task-notification>")).toBe("");
  expect(await box.open("ledger/sum.go", { tool_response: "x".repeat(5e6) })).toContain(cents);
});

describe("what a conversation was given", () => {
  it("is withdrawn once when it is edited or deleted", async () => {
    const box = hooked();
    await box.open();
    await box.run(["edit", "00000001", "Amounts are decimals."]);
    expect(await box.open("other.txt")).toMatch(/WITHDRAWN.*edited.*whole cents\.\n- Amounts are decimals/);
    await box.run(["delete", "00000001"]);
    expect([await box.prompt("hello"), await box.prompt("hello")]).toEqual([
      expect.stringMatching(/deleted.*decimals/),
      "",
    ]);
  });

  it("is logged privately, with no text of the work, until a purge", async () => {
    const box = hooked();
    await box.prompt("a zebra for uv and pip");
    await box.tool("Edit", { file_path: "ledger/sum.go", new_string: "zebra" });
    expect(await box.json(["log"])).toMatchObject([
      { agent: "claude", event: "prompt" },
      { event: "edit", file: "ledger/sum.go", memories: [{ content: cents }] },
    ]);
    for (const file of box.ours().filter((file) => file !== box.store))
      expect([box.read(file).includes("zebra"), statSync(file).mode & 0o777]).toEqual([false, 0o600]);
    await box.run(["delete", "--purge", "00000001"]);
    expect(await box.json(["log"])).toHaveLength(1);
    expect(await box.prompt("hello")).toMatch(/WITHDRAWN(?![\s\S]*cents)/);
  });
});

it("a failing command in Qwen Code brings its memories", async () => {
  const failed = { hook_event_name: "PostToolUseFailure", error: "Exit code 1" };
  expect(await hooked("qwen").tool("run_shell_command", { command: "cat ledger/sum.go" }, failed)).toContain(cents);
});

it("a large paste in Qwen Code is recalled on, and saved, as its text", async () => {
  const box = hooked("qwen");
  const placeholder = "[Pasted Content 1200 chars]";
  const recalled = await box.send({ prompt: "look at the discount", submitted_prompt: `look at ${placeholder}` });
  expect(recalled.hookSpecificOutput.additionalContext).toContain(cents);
  await box.send({ prompt: ":remember Logs rotate daily.", submitted_prompt: `:remember ${placeholder}` });
  expect((await box.json(["list"])).map(({ content }) => content)).toEqual([
    ...stored.map(({ content }) => content),
    "Logs rotate daily.",
  ]);
});

describe("with 30 memories for one folder", () => {
  const filler = (n) =>
    `Screens follow convention ${n}: ${"keep the layout plain and the text short, ".repeat(4)}always.`;
  const screens = Array.from({ length: 30 }, (_, n) => record(n + 1, filler(n), { paths: ["src/screens/**"] }));
  const others = Array.from({ length: 88 }, (_, n) => record(n + 31, `Unrelated subject${n}.`));
  const rare = [
    record(200, "Never use `LegacySpinner`.", { paths: ["src/widgets/**"] }),
    record(201, "Run terraform only through the wrapper."),
  ];
  const linesIn = (block) => block.split("\n").filter((line) => line.startsWith("- Screens"));

  it("sends a rare name ahead of the folder's unsent memories", async () => {
    const box = hooked("claude", [...screens, ...others, ...rare]);
    const edit = { file_path: "src/screens/a.tsx", new_string: "<LegacySpinner />" };
    expect(await box.tool("Edit", edit)).toContain("LegacySpinner");
  });

  it("sends a part at each read until all are sent, and a rare name whatever the turn has spent", async () => {
    const box = hooked("claude", [...screens, ...others, ...rare]);
    await box.prompt("go on");
    const reads = await inTurn([..."abcde"], (name) => box.open(`src/screens/${name}.tsx`));
    expect(reads.map((block) => linesIn(block).length)).toEqual([6, 6, 6, 6, 6]);
    expect(reads[0]).toContain("24 more did not fit");
    expect(new Set(reads.flatMap(linesIn)).size).toBe(30);
    expect(reads[0].length / 4).toBeLessThanOrEqual(480);
    expect(await box.tool("Edit", { file_path: "src/screens/a.tsx", new_string: "<LegacySpinner />" })).toContain(
      "LegacySpinner",
    );
    expect(await box.tool("Bash", { command: "terraform apply" })).toContain("wrapper");
  });

  it("keeps the released recall of an action within one budget", async () => {
    const box = hooked("claude", screens);
    expect((await box.json(["recall", "--file", "src/screens/a.tsx"])).tokens).toSatisfy((n) => n > 120 && n <= 240);
  });

  it("stays under the agent's cap at the largest budget", async () => {
    const long = screens.map((memory) => ({ ...memory, content: memory.content.repeat(9) }));
    const box = hooked("claude", long);
    await box.run(["config", "budget", "4000"]);
    const block = await box.open("src/screens/a.tsx");
    expect(Buffer.byteLength(block)).toSatisfy((n) => n > 5000 && n <= 9800);
    expect(block).toContain(`${30 - linesIn(block).length} more did not fit`);
  });
});

it.each([120, 240, 960])("sends nothing of a small store for an unrelated edit, at budget %i", async (budget) => {
  const texts = [
    "Errors are logged in src/log.ts.",
    "The user table is read-only.",
    "Return dates in UTC.",
    "Tests use vitest.",
  ];
  const box = hooked(
    "claude",
    texts.map((text, n) => record(n + 1, text)),
  );
  await box.run(["config", "budget", `${budget}`]);
  const new_string =
    "export const Logo = ({ size, colour }) => { const path = draw(size); return <svg fill={colour}>{path}</svg>; };";
  expect([
    await box.open("src/ui/logo.tsx"),
    await box.tool("Edit", { file_path: "src/ui/logo.tsx", new_string }),
  ]).toEqual(["", ""]);
});

it("sends a pin again with the first action after a compaction", async () => {
  const box = hooked("claude", [record(1, "Indent with tabs.", { pinned: true })]);
  expect([await box.prompt("hello"), await box.open()]).toEqual([expect.stringContaining("tabs"), ""]);
  await box.send({ hook_event_name: "SessionStart", source: "compact" });
  expect([await box.open(), await box.open()]).toEqual([expect.stringContaining("tabs"), ""]);
});

it.each([".worktrees/fix", "../beside"])("judges globs and staleness in the linked worktree %s", async (path) => {
  const box = hooked("claude", []);
  box.commit();
  await box.run(["remember", "--path", "ledger/**", "Totals are in ledger/sum.go."]);
  box.git("worktree", "add", "-q", path);
  box.write(`${path}/ledger/sum.go`, "package changed");
  expect(await box.open(`${path}/ledger/sum.go`)).toMatch(/WARNING.*has changed.*Totals/);
  expect(await box.open("ledger/sum.go", { session_id: "two" })).toContain("- Totals");
});

it("tells the person once why a plain folder above the repository recalls nothing", async () => {
  const box = hooked();
  const read = {
    cwd: box.root,
    hook_event_name: "PostToolUse",
    tool_name: "Read",
    tool_input: { file_path: "my repo/ledger/sum.go" },
  };
  expect([await box.send(read), await box.send(read)]).toEqual([
    { systemMessage: expect.stringMatching(/my repo are not recalled.*Start it inside/) },
    undefined,
  ]);
});

it("marks a global memory for the model", async () => {
  const box = hooked();
  await box.run(["remember", "--global", "A discount is a percentage."]);
  expect((await box.prompt("discount")).split("\n").filter((line) => line.includes("general habit"))).toEqual([
    "- A discount is a percentage. [the person's general habit]",
  ]);
});
