import { expect, it, vi } from "@effect/vitest";
import { rpc } from "../../scripts/rpc.mjs";
import { record } from "../support/records.js";
import { sandbox } from "../support/sandbox.js";

const hello = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } };

it("answers an MCP line after a byte order mark, refuses an 11 MB one, and lives", async () => {
  const started = sandbox().start(["mcp"]);
  const { request } = rpc(started);
  started.child.stdin.write("\ufeff");
  expect((await request("initialize", hello)).result.serverInfo.name).toBe("nanocoder-memory");
  const huge = await request("tools/call", { name: "recall_memories", arguments: { query: "x".repeat(11 * 2 ** 20) } });
  expect(huge.error.message).toContain("over 9 MB");
  expect((await request("tools/list")).result.tools).toHaveLength(4);
  started.child.stdin.end();
});

it("refuses requests for an agent that has stopped reading, and still ends with the editor", async () => {
  const { child, output, done } = sandbox().start(["acp", "--", "sleep", "600"]);
  const { send } = rpc({ child });
  for (let id = 1; id <= 20; id++) send({ id, method: "x", params: { text: "x".repeat(2 ** 20) } });
  await vi.waitFor(() => expect(output.stdout).toMatch(/"id":20,.*stopped reading/), 30_000);
  expect(output.stdout).not.toContain('"id":10,');
  child.stdin.end();
  await done;
});

it("ends on Ctrl-C while it waits for a transcript", async () => {
  const { child, done } = sandbox().start(["propose", "--from", "-"]);
  // More than a pipe holds, so the write ends only once the command is reading.
  await new Promise((written) => child.stdin.write(" ".repeat(2 ** 20), written));
  child.kill("SIGINT");
  expect((await done).status).toBe(130);
});

it("names an infinite value that was asked for", async () => {
  expect(await sandbox().json(["config", "budget", "Infinity"])).toMatchObject({ value: 4000, requested: "Infinity" });
});

it("refuses settings that nest too deeply, and leaves them alone", async () => {
  const box = sandbox();
  const deep = `{"a":${"[".repeat(20_000)}${"]".repeat(20_000)}}`;
  box.write(".mcp.json", deep);
  expect(await box.run(["setup", "claude"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("100 levels"),
  });
  expect(box.read(".mcp.json")).toBe(deep);
});

it.each(["Don\x92t bill under 5\x80.", "\xcd\xe8\xea\xee\xe3\xe4\xe0 \xed\xe5."])(
  "refuses notes that are not UTF-8",
  async (text) => {
    const box = sandbox();
    box.write("notes.md", Buffer.from(`- ${text}\n`, "latin1"));
    expect(await box.run(["propose", "--from", "notes.md"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("not UTF-8"),
    });
  },
);

it("saves from a hook into a full store of long memories that share no word", async () => {
  const box = sandbox();
  const words = (n) => Array.from({ length: 210 }, (_, at) => `q${(n * 1000 + at + 36 ** 6).toString(36)}`).join(" ");
  box.write(box.store, JSON.stringify(Array.from({ length: 500 }, (_, n) => record(n + 1, words(n)))));
  const { stdout } = box.runBinary(["hook", "claude"], { input: JSON.stringify({ prompt: ":remember A fact." }) });
  expect(JSON.parse(stdout).reason).toContain("Remembered");
});
