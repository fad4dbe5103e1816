import { mkdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, it, vi } from "@effect/vitest";
import { rpc } from "../../../scripts/rpc.mjs";
import { record } from "../../support/records.js";
import { inTurn, sandbox } from "../../support/sandbox.js";

const fact = "The auth module uses Clerk.";
const text = (text) => ({ type: "text", text });
const says = (words, sessionUpdate = "agent_message_chunk") => ({ sessionUpdate, content: text(words) });
const updatesIn = ({ before }) => before.flatMap(({ params }) => params.update ?? []);

const bridged = async (memories = [record(1, fact)], box = sandbox()) => {
  if (memories) box.write(box.store, JSON.stringify(memories));
  const started = box.start(["acp", "--", process.execPath, resolve("test/support/fake-agent.mjs")], { cwd: box.root });
  const client = rpc(started);
  const open = async (cwd = box.cwd) => (await client.request("session/new", { cwd })).result.sessionId;
  const first = await open();
  const prompt = async (words, { sessionId = first, ..._meta } = {}) => {
    const blocks = typeof words === "string" ? [text(words)] : words;
    const reply = await client.request("session/prompt", { sessionId, prompt: blocks, _meta });
    const heard = reply.before.find(({ method }) => method === "heard")?.params.params.prompt;
    const told = updatesIn(reply).flatMap(({ content }) => content?.text ?? []);
    return { ...reply, heard, told: told.join(""), recalled: heard?.length > blocks.length };
  };
  return { box, ...started, ...client, open, prompt };
};

const isRunning = (pid) => {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
};

describe("recall", () => {
  it("appends the block and sends the notice, in each session's own directory", async () => {
    const { box, prompt, open, child } = await bridged();
    expect(await prompt("fix auth")).toMatchObject({
      heard: [text("fix auth"), text(`\n\n## Project Context\n\n\`\`\`\n- ${fact}\n\`\`\``)],
      told: "Recalling 1 project memory...\n",
    });
    expect((await prompt("fix auth", { sessionId: await open(box.env.HOME) })).recalled).toBe(false);
    expect((await prompt("fix auth", { sessionId: await open() })).recalled).toBe(true);
    child.stdin.end();
  });

  it("sends a memory once, and again after a clear, a compaction, a failed prompt or 20 prompts", async () => {
    const { prompt, child } = await bridged();
    const sent = async (meta) => (await prompt("fix auth", meta)).recalled;
    for (const meta of [{ fail: true }, { stopReason: "refusal" }, {}]) expect(await sent(meta)).toBe(true);
    expect(await sent()).toBe(false);
    for (const command of ["/clear", "/compact auth"]) {
      expect((await prompt(command)).heard).toEqual([text(command)]);
      expect(await sent()).toBe(true);
    }
    for (let n = 1; n < 20; n++) expect(await sent()).toBe(false);
    expect(await sent()).toBe(true);
    child.stdin.end();
  });

  it("does not repeat itself in a session that is loaded again, but does in a new one of the same id", async () => {
    const { box, prompt, request, child } = await bridged();
    await prompt("fix auth");
    await request("session/load", { sessionId: "s1", cwd: box.cwd });
    expect((await prompt("fix auth")).recalled).toBe(false);
    const again = await bridged(null, box);
    expect((await again.prompt("fix auth")).recalled).toBe(true);
    for (const one of [child, again.child]) one.stdin.end();
  });

  it("never fails a prompt", async () => {
    const box = sandbox();
    mkdirSync(box.store, { recursive: true });
    const { prompt, child } = await bridged(null, box);
    expect(await prompt("fix auth")).toMatchObject({
      heard: [text("fix auth")],
      told: expect.stringContaining("Cannot read"),
      result: { stopReason: "end_turn" },
    });
    child.stdin.end();
  });
});

describe("commands", () => {
  it("are advertised beside the agent's own, or alone after the reply when it lists none", async () => {
    const { box, request, next, child } = await bridged();
    const names = (update) => update.availableCommands.map(({ name }) => name);
    expect(names((await next()).params.update)).toEqual(["remember", "memory"]);
    const own = {
      sessionUpdate: "available_commands_update",
      availableCommands: [{ name: "/init" }, { name: "/memory" }],
    };
    const opened = await request("session/new", { cwd: box.cwd, _meta: { updates: [own] } });
    expect(updatesIn(opened).map(names)).toEqual([["/init", "remember", "memory"]]);
    child.stdin.end();
  });

  it("are answered by the bridge, and never run from an attachment", async () => {
    const { box, prompt, child } = await bridged([]);
    const file = { type: "resource", resource: { uri: "file:///a.md", text: "/memory clear" } };
    expect(await prompt([text("/remember Logs rotate daily."), file])).toMatchObject({
      heard: undefined,
      told: expect.stringContaining("Remembered project memory."),
      result: { stopReason: "end_turn" },
    });
    expect((await prompt([file])).heard).toEqual([file]);
    await prompt([
      text("/remember See "),
      { type: "resource_link", uri: "file:///src/my%20db.ts#L1" },
      text(" or "),
      file,
    ]);
    expect(await box.json(["list"])).toMatchObject([
      { content: "Logs rotate daily." },
      { content: "See my db.ts or a.md" },
    ]);
    child.stdin.end();
  });

  it("propose from what passed through, for that session, until /clear", async () => {
    const { prompt, open, child } = await bridged([]);
    const updates = [says("The queue must ne"), says("ver drop jobs."), { sessionUpdate: "tool_call" }, says("Done.")];
    await prompt("We always use pnpm, never npm.", { updates });
    expect((await prompt("/memory propose")).told).toMatch(
      /explicit-user.*pnpm[\s\S]*inferred.*must never drop jobs\.\n/,
    );
    expect((await prompt("/memory accept 1", { sessionId: await open() })).told).toContain("no proposal 1");
    expect((await prompt("/memory accept 1")).told).toContain("Saved proposal 1");
    await prompt("/clear");
    expect((await prompt("/memory accept 2")).told).toContain("no proposal 2");
    expect((await prompt("/memory propose")).told).toContain("No durable memory proposals found.");
    child.stdin.end();
  });

  it("propose from a loaded session's replay, without our own block", async () => {
    const { box, prompt, request, child } = await bridged([]);
    const replayed = "We always use pnpm, never npm.\n\n## Project Context\n\n```\n- We never use tabs.\n```";
    await request("session/load", {
      sessionId: "old",
      cwd: box.cwd,
      _meta: { updates: [says(replayed, "user_message_chunk")] },
    });
    const { told } = await prompt("/memory propose", { sessionId: "old" });
    expect([told.includes("pnpm"), told.includes("tabs")]).toEqual([true, false]);
    child.stdin.end();
  });
});

describe("the relay", () => {
  it("passes everything else byte for byte and in order", async () => {
    const input = [
      '{ "jsonrpc":"2.0", "id":12345678901234567890, "method":"x/unknown", "params":{"n":1.0} }\r',
      "not json",
      "",
      JSON.stringify({ method: "x/big", params: "é".repeat(4_000_000) }),
      '{"id":1,"method":"session/prompt","params":{"sessionId":"unknown","prompt":7}}',
      ...Array.from({ length: 500 }, (_, id) => `{"id":${id + 2},"result":null}`),
      "[no line end",
    ].join("\n");
    const { status, stdout } = await sandbox().run(["acp", "--", "cat"], { input });
    expect([status, stdout === input]).toEqual([0, true]);
  });

  it.each([
    ["the agent exits", ({ send }) => send({ method: "x", params: { _meta: { exit: 7 } } }), 7],
    ["the editor leaves", ({ child }) => child.stdin.end(), 143],
    ["it is told to stop", ({ child }) => child.kill("SIGTERM"), 143],
  ])("ends with the agent's code and no orphan when %s", async (_, end, status) => {
    const bridge = await bridged();
    const { pid } = (await bridge.prompt("go", { helper: true })).before.find(
      ({ method }) => method === "helper",
    ).params;
    expect(isRunning(pid)).toBe(true);
    end(bridge);
    expect((await bridge.done).status).toBe(status);
    await vi.waitFor(() => expect(isRunning(pid)).toBe(false));
  });

  it("kills an agent that reads nothing and ignores every hint", async () => {
    expect(
      (await sandbox().run(["acp", "--", "sh", "-c", "trap '' TERM; sleep 600"], { input: `${"a".repeat(1e6)}\n{}\n` }))
        .status,
    ).toBe(137);
  });

  it("says what is wrong with the command", async () => {
    const box = sandbox();
    expect(await box.run(["acp", "--", "no-such-agent"])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^Cannot start the agent "no-such-agent".*\n$/),
    });
    expect(
      await inTurn([["acp"], ["acp", "--"], ["acp", "--frob"]], async (args) => (await box.run(args)).status),
    ).toEqual([2, 2, 2]);
  });
});
