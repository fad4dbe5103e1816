import { afterEach, expect, it, vi } from "@effect/vitest";
import { Effect } from "effect";
import { AcpHost, accept, listMemories, openMemory, propose, remember, TuiHost } from "../../../src/index.js";
import { contents } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";

const notice = "Recalling 1 project memory...";
const conversation = [{ role: "user", content: "We always deploy on Monday." }];

/** A repository with one memory, whose files this process shares with the binary. */
const project = async () => {
  const box = sandbox();
  for (const [name, value] of Object.entries(box.env)) vi.stubEnv(name, value);
  await box.run(["remember", "Auth uses Clerk."]);
  return box;
};
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

it.each([
  ["tui", [["callback", notice]], "Saved", "proposes"],
  ["plain", [["callback", notice]], "Saved", "HostUnsupported"],
  ["acp", [["s1", `${notice}\n`]], "Saved", "proposes"],
  ["subagent", [], "HostUnsupported", "HostUnsupported"],
  ["daemon", [], "Saved", "HostUnsupported"],
])("%s gives its notice, and refuses what it cannot run", async (host, expectedNotices, saving, proposing) => {
  const box = await project();
  const notices = [];
  vi.spyOn(console, "error").mockImplementation((text) => notices.push(["stderr", text]));
  const memory = await openMemory({
    host,
    cwd: box.cwd,
    conversation,
    sessionId: "s1",
    onNotice: (text) => notices.push(["callback", text]),
    sessionUpdate: ({ sessionId, update }) => notices.push([sessionId, update.content.text]),
  });
  expect(await memory.recall("auth")).toEqual(await box.json(["recall", "auth"]));
  expect(notices).toEqual(expectedNotices);
  expect((await memory.remember("Billing is nightly.").catch((error) => error))._tag).toBe(saving);
  expect(
    await memory.propose().then(
      ({ proposals }) => proposals.length === 1 && "proposes",
      ({ _tag }) => _tag,
    ),
  ).toBe(proposing);
  expect((await memory.runSlashCommand("/memory clear")).ok).toBe(saving === "Saved");
  await memory.close();
});

it("rejects with the tagged error itself", async () => {
  const memory = await openMemory({ cwd: (await project()).cwd });
  await expect(memory.remember("x", { category: "nope" })).rejects.toMatchObject({
    _tag: "UnknownCategory",
    nearest: expect.any(String),
  });
  await expect(openMemory({ host: "web" })).rejects.toMatchObject({ _tag: "BadUsage" });
});

it("survives a notice callback that fails", async () => {
  const memory = await openMemory({
    host: "tui",
    cwd: (await project()).cwd,
    onNotice: () => Promise.reject(new Error("closed")),
  });
  expect((await memory.appendProjectContext("System.", "auth")).memoryCount).toBe(1);
});

it("gives each ACP session its own directory and list, even inside another host", async () => {
  const [first, second] = [await project(), sandbox({ origin: "git@example.com:acme/other.git" })];
  const [a, b] = [first, second].map(({ cwd }, at) => AcpHost.layer({ sessionId: `s${at}`, cwd, conversation }));
  const run = (program, layer) =>
    Effect.runPromise(program.pipe(Effect.provide(layer), Effect.provide(TuiHost.layer({ cwd: first.cwd }))));
  await run(propose(), a);
  expect((await run(accept(1), b))._tag).toBe("NoSuchProposal");
  expect((await run(accept(1), a))._tag).toBe("Accepted");
  await run(remember("Only here."), b);
  expect(contents(await run(listMemories(), b))).toEqual(["Only here."]);
});

it("lets a daemon see other processes' saves, settings and origin at once", async () => {
  const box = await project();
  const daemon = await openMemory({ host: "daemon", projectRoot: box.cwd });
  const count = async () => {
    const { length } = (await daemon.recall("auth")).memories;
    // Long enough for the files' stamps to be trusted, so that the next change meets a warm cache.
    await new Promise((done) => setTimeout(done, 80));
    await daemon.recall("auth");
    return length;
  };
  expect(await count()).toBe(1);
  box.runBinary(["remember", "Auth cookies last a week."]);
  expect(await count()).toBe(2);
  box.runBinary(["config", "limit", "1"]);
  expect(await count()).toBe(1);
  box.git("remote", "set-url", "origin", "git@example.com:fork/shop.git");
  expect(await count()).toBe(0);
});

it("rejects with a tagged error for a wrong argument or after close, but never fails a system prompt", async () => {
  const memory = await openMemory({ cwd: (await project()).cwd });
  for (const call of [memory.remember, memory.recall]) await expect(call()).rejects.toMatchObject({ _tag: "BadUsage" });
  await memory.close();
  await expect(memory.recall("auth")).rejects.toMatchObject({ _tag: "BadUsage" });
  await expect(memory.commands[0].handler(["A", "fact."])).rejects.toMatchObject({ _tag: "BadUsage" });
  expect(await memory.appendProjectContext("Hello.", "auth")).toEqual({ systemPrompt: "Hello.", memoryCount: 0 });
});

it("plain prints its notice unless the host takes it", async () => {
  const printed = vi.spyOn(console, "error").mockImplementation(() => {});
  await (await openMemory({ cwd: (await project()).cwd })).recall("auth");
  expect(printed.mock.calls).toEqual([[notice]]);
});
