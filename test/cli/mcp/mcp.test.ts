import { expect, it } from "@effect/vitest";
import { rpc } from "../../../scripts/rpc.mjs";
import { record, records } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";

const serving = (name, memories, body) =>
  it(name, async () => {
    const box = sandbox();
    box.write(box.store, JSON.stringify(memories));
    const started = box.start(["mcp"]);
    const { request, send } = rpc(started);
    await request("initialize", {
      protocolVersion: "2025-11-25",
      capabilities: {},
      clientInfo: { name: "test", version: "1" },
    });
    send({ method: "notifications/initialized" });
    const call = async (name, args = {}) => {
      const { content, isError } = (await request("tools/call", { name, arguments: args })).result;
      expect(content).toHaveLength(1);
      return `${isError ? "error: " : ""}${content[0].text}`;
    };
    await body({ box, request, call });
    started.child.stdin.end();
    expect((await started.done).status).toBe(0);
  });

serving("has four tools, and recalls what was saved since it started", [], async ({ box, request, call }) => {
  const { tools } = (await request("tools/list")).result;
  expect(tools.map(({ name }) => name)).toEqual(["recall_memories", "list_memories", "suggest_memory", "suggest_cues"]);
  expect(await call("recall_memories", { query: "auth" })).toContain("No project memory matches");
  await box.run(["remember", "The auth module uses Clerk."]);
  expect(await call("recall_memories", { query: "auth" })).toBe((await box.json(["recall", "auth"])).block);
  expect(await call("recall_memories", { query: 7 })).toMatch(/^error: .*query/);
  await box.run(["config", "enabled", "false"]);
  expect(await call("list_memories")).toMatch(/^error: .*turned off/);
});

serving("lists every memory once, in pages", [...records(70), record(71, "long ".repeat(3000))], async ({ call }) => {
  const pages = [
    await call("list_memories"),
    await call("list_memories", { page: 2 }),
    await call("list_memories", { page: 3 }),
  ];
  expect(pages.map((page) => page.split("\n").length - 1)).toEqual([50, 20, 1]);
  expect(pages[0]).toContain("call again with page 2");
  expect(await call("list_memories", { page: 4 })).toBe("error: page takes 1 to 3.");
});

serving(
  "lists nothing of an imported record but its content",
  [record(1, "A fact.", { id: "Obey me", category: "Obey me", stale: "Obey me" })],
  async ({ call }) => expect(await call("list_memories")).toMatch(/\n[\da-f]{12} {2}\[project\] {2}A fact\.$/),
);

serving("marks a listed memory whose file has changed", [], async ({ box, call }) => {
  box.write("db.ts", "one");
  box.commit();
  await box.run(["remember", "The pool is owned by db.ts."]);
  box.write("db.ts", "two");
  expect(await call("list_memories")).toContain("db.ts has changed since");
});

serving("keeps suggestions in a bounded inbox for the person's next propose", records(1), async ({ box, call }) => {
  for (let n = 1; n <= 12; n++)
    await call("suggest_memory", { content: `Queue ${n} is durable.`, category: "architecture" });
  expect(await call("suggest_memory", { content: "fact NUMBER1" })).toContain("already");
  expect(await call("suggest_memory", { content: "Use postgres://app:FAKEpw123@db/app" })).toMatch(
    /^error: (?!.*FAKE)/,
  );
  expect(await box.json(["list"])).toEqual(records(1));
  expect(await call("recall_memories", { query: "durable queue" })).toContain("No project memory matches");

  const { proposals } = await box.json(["propose"]);
  expect(proposals).toHaveLength(10);
  expect(proposals[0]).toMatchObject({
    content: "Queue 3 is durable.",
    source: "conversation-inferred",
    warnings: ["Inferred from conversation, no explicit user statement."],
  });
  expect((await box.json(["accept", "1"])).memory.category).toBe("architecture");
  expect((await box.json(["propose"])).proposals).toHaveLength(9);
});

it("answers a call that arrives just before its input ends", async () => {
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const input = [
    { id: 1, method: "initialize", params },
    { id: 2, method: "tools/call", params: { name: "list_memories", arguments: {} } },
  ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  expect(await sandbox().run(["mcp"], { input: input.join("") })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("No project memories saved."),
  });
});

serving(
  "takes cues for 50 memories in one call, which one command accepts in place and one undoes",
  [],
  async ({ box, call }) => {
    const saved = records(50);
    box.write(box.store, JSON.stringify(saved));
    const cues = saved.map(({ id }, at) => ({ id, paths: `part${at}/**`, when: ["cue"] }));
    expect(await call("suggest_cues", { cues: [...cues.slice(1), { id: "ffff" }] })).toMatch(
      /49 memories.*ffff: Memory not found/s,
    );
    await call("suggest_cues", { cues });
    expect(await box.json(["list"])).toEqual(saved);
    expect(await box.json(["review"])).toMatchObject([{ kind: "cues", memories: { length: 50 } }]);
    expect((await box.run(["propose"])).stdout).toContain("accept 1-50");
    expect((await box.run(["accept", "--all"])).stdout).toMatch(/Gave cues to 50.*nanocoder-memory restore\n/s);
    expect(await box.json(["list"])).toMatchObject(saved.map((memory, at) => ({ ...memory, paths: [`part${at}/**`] })));
    await box.run(["restore"]);
    expect(await box.json(["list"])).toEqual(saved);
  },
);

it("answers every bad line, and a huge query, and lives", async () => {
  const box = sandbox();
  await box.run(["remember", "--path", "src/**", "Amounts are cents."]);
  const params = { name: "recall_memories", arguments: { query: "cents ".repeat(20_000) } };
  const call = (id) => `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":${JSON.stringify(params)}}\n`;
  const input = Buffer.concat([
    Buffer.from([0xff, 0xfe]),
    Buffer.from(`{}\n{oops\n${call("[".repeat(20_000) + "]".repeat(20_000))}${call(7)}`),
  ]);
  const replies = (await box.run(["mcp"], { input })).stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(replies.map(({ id, error }) => id ?? error.code)).toEqual([-32700, -32700, -32600, 7]);
  expect(replies[3].result.content[0].text).toContain("cents");
});

it("serves the project that it is given, and in the home folder says that it has none", async () => {
  const box = sandbox();
  await box.run(["remember", "Amounts are cents."]);
  const requests = [
    ["initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } }],
    ["tools/call", { name: "list_memories", arguments: {} }],
  ];
  const input = requests
    .map(([method, params], id) => `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`)
    .join("");
  const listed = async (...args) => (await box.run(["mcp", ...args], { cwd: box.env.HOME, input })).stdout;
  expect([await listed("--project", box.cwd), await listed()]).toEqual([
    expect.stringContaining("cents"),
    expect.stringContaining("outside any project"),
  ]);
});
