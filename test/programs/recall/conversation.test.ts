import { expect, it } from "@effect/vitest";
import { Effect } from "effect";
import { deleteMemory, editMemory, openMemory, runSlashCommand, startConversation } from "../../../src/index.js";
import { diskWith, record, storePath } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";

const cents = record(1, "Amounts are whole cents.", { paths: ["ledger/**"], when: ["discount"] });
const read = (chat) => Effect.map(chat.afterToolCall("read_file", { path: "ledger/sum.go" }), ({ block }) => block);
const system = (chat, prompt) =>
  Effect.map(chat.appendProjectContext("System.", prompt), ({ systemPrompt }) => systemPrompt);
const withCents = expect.stringContaining(cents.content);

it.effect("counts the system prompt as sent for its turn only, and the history until forget", () =>
  Effect.gen(function* () {
    const chat = yield* startConversation();
    expect([yield* system(chat, "discount"), yield* read(chat), yield* system(chat, "discount")]).toEqual([
      withCents,
      "",
      withCents,
    ]);
    expect([yield* system(chat, "hello"), yield* read(chat), yield* read(chat)]).toEqual(["System.", withCents, ""]);
    expect(yield* chat.buildProjectContextSection("discount")).toEqual({ content: "", memoryCount: 0 });
    expect(yield* read(yield* startConversation())).toEqual(withCents);
    yield* chat.forget();
    expect(yield* chat.buildProjectContextSection("discount")).toEqual({ content: withCents, memoryCount: 1 });
  }).pipe(Effect.provide(diskWith([cents]).layer())),
);

it.effect("withdraws what the history holds, in every system prompt until the history has the withdrawal too", () =>
  Effect.gen(function* () {
    const chat = yield* startConversation();
    yield* read(chat);
    yield* editMemory(cents.id, { text: "Amounts are decimals." });
    expect(yield* read(chat)).toMatch(/WITHDRAWN.*cents\.\n- Amounts are decimals/);
    yield* deleteMemory(cents.id);
    const withdrawal = expect.stringMatching(/WITHDRAWN.*decimals/);
    expect([yield* system(chat, "hello"), yield* read(chat), yield* system(chat, "hello")]).toEqual([
      withdrawal,
      "",
      withdrawal,
    ]);
  }).pipe(Effect.provide(diskWith([cents]).layer())),
);

it.effect.each([
  ["write_file", { path: "a.py", content: "LegacySpinner()" }, 1],
  ["string_replace", { path: "a.py", old_str: "x", new_str: "LegacySpinner()" }, 1],
  ["diff_edit", { path: "a.py", diff: "<<<<<<< SEARCH\nx\n=======\nLegacySpinner()\n>>>>>>> REPLACE" }, 1],
  ["diff_edit", { path: "a.py", diff: "<<<<<<< SEARCH\nLegacySpinner()\n=======\nx\n>>>>>>> REPLACE" }, 0],
  ["execute_bash", { command: "pip install x" }, 1],
  ["web_search", { query: "LegacySpinner" }, 0],
])("knows Nanocoder's %s", ([name, args, count]) =>
  Effect.gen(function* () {
    expect((yield* (yield* startConversation()).afterToolCall(name, args)).memoryCount).toBe(count);
  }).pipe(Effect.provide(diskWith(["Never use LegacySpinner.", "We use uv, never pip."]).layer())),
);

it.effect("warns, and never fails, on a wrong argument or an unreadable store", () => {
  const disk = diskWith();
  disk.write(`${storePath}/file`, "");
  const warnings = [];
  return Effect.gen(function* () {
    const chat = yield* startConversation();
    expect((yield* chat.afterToolCall("read_file", { path: 7 })).block).toBe("");
    expect((yield* chat.afterAction({ files: "a" })).block).toBe("");
    expect([yield* read(chat), yield* system(chat, "discount")]).toEqual(["", "System."]);
    expect(warnings).toEqual(
      ["must be strings", "wrong type", "Cannot read the memories"].map((text) => expect.stringContaining(text)),
    );
  }).pipe(Effect.provide(disk.layer({ onWarning: (text) => warnings.push(text) })));
});

it.effect("names no binary to somebody who typed /remember while memory is off", () =>
  Effect.gen(function* () {
    const { text } = yield* runSlashCommand("/remember Whole cents.");
    expect([text.includes("/settings"), text.includes("nanocoder-memory")]).toEqual([true, false]);
  }).pipe(Effect.provide(diskWith([], { semanticMemoryEnabled: false }).layer())),
);

it("lets the plain host take over its notice", async () => {
  const notices = [];
  const memory = await openMemory({ cwd: sandbox({ origin: "" }).cwd, onNotice: (text) => notices.push(text) });
  await memory.remember(cents.content, { paths: cents.paths });
  const chat = await memory.startConversation();
  expect((await chat.afterAction({ files: ["ledger/sum.go"] })).block).toEqual(withCents);
  expect(notices).toEqual(["Recalling 1 project memory..."]);
  await memory.close();
});

it("follows Nanocoder's shell into a folder and out again, and recalls on its search", async () => {
  const box = sandbox({ origin: "" });
  box.write("ledger/sum.go", "");
  box.write("web/app.ts", "");
  const memory = await openMemory({ cwd: box.cwd, onNotice: () => {} });
  await memory.remember(cents.content, { paths: ["ledger/sum.go"] });
  await memory.remember("Pages are static.", { paths: ["web/**"] });
  const chat = await memory.startConversation();
  const after = async (name, args) => (await chat.afterToolCall(name, args)).block;
  expect([
    await after("execute_bash", { command: "cd ledger" }),
    await after("read_file", { path: "sum.go" }),
    await after("execute_bash", { command: "cd .." }),
    await after("search_file_contents", { query: "x", path: "web/app.ts" }),
  ]).toEqual(["", withCents, "", expect.stringContaining("static")]);
  await memory.close();
});
