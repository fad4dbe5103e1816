import { readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import { transcriptReader } from "../../../src/layers/agents/transcripts.js";
import { contents } from "../../support/records.js";
import { inTurn, onTerminal, sandbox } from "../../support/sandbox.js";

const sample = (name) => readFileSync(`test/transcripts/${name}`, "utf8");
const expected = JSON.parse(sample("expected.json"));
const lines = (...records) => records.map((record) => JSON.stringify(record)).join("\n");
const read = (data, size = 65_536) => {
  const bytes = Buffer.from(data);
  const reader = transcriptReader();
  for (let at = 0; at < bytes.length; at += size) reader.push(bytes.subarray(at, at + size));
  return reader.finish();
};

describe.each(["claude-code.jsonl", "codex.jsonl", "gemini.jsonl", "nanocoder.json"])("%s", (name) => {
  it("reduces to the expected messages, however it is chunked or encoded", () => {
    for (const size of [1, 7, 65_536]) expect(read(sample(name), size)).toEqual(expected);
    expect(read(Buffer.from(`\ufeff${sample(name).replaceAll("\n", "\r\n")}`, "utf16le"))).toEqual(expected);
  });

  it("survives unknown records and half-written lines", () => {
    expect(
      read(`{"type":"cut","a":[{\n{"type":"novel"}\n${sample(name)}\n{"type":"user","message":{"content":"half`),
    ).toEqual(expected);
  });
});

describe("other shapes", () => {
  const claude = (uuid, parentUuid, type, content) => ({ uuid, parentUuid, type, message: { role: type, content } });
  const item = (role, text) => ({
    type: "response_item",
    payload: { type: "message", role, content: [{ type: "input_text", text }] },
  });
  const event = (type, rest) => ({ type: "event_msg", payload: { type, ...rest } });

  it.each([
    ["an empty array", "[]", []],
    [
      "OpenAI",
      '{"model":"m","messages":[{"role":"system","content":"S"},{"role":"user","content":[{"type":"text","text":"A"}]}],"tools":[{"role":"user","content":"X"}]}',
      ["A"],
    ],
    [
      "Anthropic",
      '[{"role":"user","content":[{"type":"tool_result","content":"X"}]},{"role":"assistant","content":[{"type":"thinking","thinking":"X"},{"type":"text","text":"A"}]}]',
      ["A"],
    ],
    ["an inlined file", lines({ role: "user", content: "A\n=== File: a.md ===\nX\n==========\nB" }), ["A\n\nB"]],
    [
      "a rewind",
      lines(
        claude("1", null, "user", "A"),
        claude("2", "1", "assistant", "B"),
        claude("3", "2", "user", "X"),
        claude("4", "3", "assistant", "X"),
        claude("5", "2", "user", "C"),
      ),
      ["A", "B", "C"],
    ],
    [
      "a repeated record",
      lines(claude("1", null, "user", "A"), claude("2", "1", "assistant", "B"), claude("1", null, "user", "A")),
      ["A", "B"],
    ],
    [
      "text typed mid-turn",
      lines({ uuid: "1", type: "attachment", attachment: { type: "queued_command", prompt: "A" } }),
      ["A"],
    ],
    ["old Codex", lines(event("user_message", { message: "A" }), event("agent_message", { message: "B" })), ["A", "B"]],
    [
      "a Codex summary",
      lines(item("user", "A"), item("assistant", "X"), { type: "compacted", payload: { message: "So far: X" } }),
      ["A"],
    ],
    [
      "a Codex rollback",
      lines(
        item("user", "A"),
        item("user", "X"),
        item("assistant", "X"),
        event("thread_rolled_back", { num_turns: 1 }),
      ),
      ["A"],
    ],
    [
      "old Gemini",
      '{"sessionId":"s","messages":[{"id":"1","type":"user","content":"A"},{"id":"2","type":"info","content":"X"}]}',
      ["A"],
    ],
    [
      "Gemini's edits",
      lines(
        { id: "0", type: "user", content: "X" },
        {
          $set: {
            messages: [
              { id: "1", type: "user", content: "X" },
              { id: "2", type: "gemini", content: "A" },
            ],
          },
        },
        { $patch: { id: "1", content: "B" } },
        { $patch: { orderIds: ["1"] } },
      ),
      ["A", "B"],
    ],
  ])("%s", (_, data, texts) => {
    expect(contents(read(data))).toEqual(texts);
  });

  it.each(["", "hello [ ] there", '{"name":"package"}', "[1,2]", '[{"a":1}]'])("%j is in no known format", (data) => {
    expect(read(data)).toBeUndefined();
  });
});

describe("the propose and accept commands", () => {
  const decision = "We decided to use Postgres for the job queue.";

  it("find nothing without error, and name a file they cannot read", async () => {
    const box = sandbox();
    expect(await box.run(["propose"])).toMatchObject({ status: 0, stdout: "No durable memory proposals found.\n" });
    expect(await box.run(["propose", "--from", box.write("a.txt", "hello")])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("no known format"),
    });
    expect((await box.run(["propose", "--from", "gone.json"])).stderr).toContain("no such file");
  });

  it("take this project's latest conversation, and say which", async () => {
    const box = sandbox();
    const here = (name) => sample(name).replaceAll("/home/dev/shop", box.cwd);
    const home = (path) => join(box.env.HOME, path);
    const claudeFolder = home(`.claude/projects/${box.cwd.replace(/[^A-Za-z0-9]/g, "-")}`);
    box.write(home(".gemini/projects.json"), JSON.stringify({ projects: { [box.cwd]: "shop" } }));
    box.write(home(".codex/sessions/2026/01/02/rollout-elsewhere.jsonl"), sample("codex.jsonl"));
    box.write(
      home(".codex/sessions/2026/01/02/rollout-sub.jsonl"),
      here("codex.jsonl").replace('"thread_source":"user"', '"thread_source":"subagent"'),
    );
    box.write(
      `${claudeFolder}-old/other.jsonl`,
      sample("claude-code.jsonl").replaceAll("/home/dev/shop", `${box.cwd}-old`),
    );
    const conversations = [
      ["Nanocoder", join(box.env.NANOCODER_DATA_DIR, "sessions/1.json"), "nanocoder.json"],
      ["Claude Code", `${claudeFolder}/1.jsonl`, "claude-code.jsonl"],
      ["Codex", home(".codex/sessions/2026/01/01/rollout-1.jsonl"), "codex.jsonl"],
      ["Gemini CLI", home(".gemini/tmp/shop/chats/session-1.jsonl"), "gemini.jsonl"],
    ];
    await inTurn(conversations, async ([agent, path, name], at) => {
      utimesSync(box.write(path, here(name)), 1000 + at, 1000 + at);
      expect(await box.run(["propose"])).toMatchObject({
        stderr: `Reading the latest ${agent} conversation: ${path}\n`,
        stdout: expect.stringContaining(decision),
      });
    });
  });

  it("keep the list in a private file until it is discarded", async () => {
    const box = sandbox();
    const { proposals } = await box.json(["propose", "--from", "-"], { input: sample("codex.jsonl") });
    expect(statSync(`${box.store}.proposals`).mode & 0o777).toBe(0o600);
    expect(await inTurn([["accept", "3abc"], ["accept"]], async (args) => (await box.run(args)).status)).toEqual([
      2, 2,
    ]);
    const twice = await Promise.all([1, 1].map((number) => box.start(["accept", String(number)]).done));
    expect(twice.map(({ status }) => status).sort()).toEqual([0, 1]);
    expect((await box.run(["accept", "2", "3"])).status).toBe(0);
    expect(contents(await box.json(["list"]))).toEqual(contents(proposals.slice(0, 3)));
    await box.run(["propose", "--discard"]);
    expect((await box.json(["accept", "1"]))._tag).toBe("NoSuchProposal");
  });

  it.runIf(process.platform === "linux")("walk through the list on a terminal, where Enter saves nothing", async () => {
    const box = sandbox();
    await box.run(["propose", "--from", box.write("AGENTS.md", "- First rule.\n- Second rule.\n- Third rule.")]);
    const { status, screen } = await onTerminal(box, "accept", [
      ["quit", "\rn"],
      ["quit", "y"],
      ["quit", "q"],
    ]);
    expect([status, contents(await box.json(["list"]))]).toEqual([0, ["Second rule."]]);
    expect(screen).toContain("Evidence: First rule.");
  });
});
