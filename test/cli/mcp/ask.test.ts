import { describe, expect, it } from "@effect/vitest";
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  PROTOCOL_VERSION_META_KEY,
} from "@modelcontextprotocol/server";
import { rpc } from "../../../scripts/rpc.mjs";
import { contents } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";

const choosing = (save) => ({ action: "accept", content: { save } });

/** A client that gives `response` to the form, if one comes. `repeated` changes the repeated call of MCP 2026-07-28. */
const connect = async (box, protocolVersion, name = "claude-code", capabilities: object = { elicitation: {} }) => {
  const started = box.start(["mcp"]);
  const { request, send, next } = rpc(started);
  const clientInfo = { name, version: "1" };
  const isOld = protocolVersion < "2026-07-28";
  if (isOld) {
    await request("initialize", { protocolVersion, capabilities, clientInfo });
    send({ method: "notifications/initialized" });
  }
  const envelope = !isOld && {
    _meta: {
      [PROTOCOL_VERSION_META_KEY]: protocolVersion,
      [CLIENT_INFO_META_KEY]: clientInfo,
      [CLIENT_CAPABILITIES_META_KEY]: capabilities,
    },
  };
  let id = 0;
  const call = (params) => {
    send({ id: `call-${++id}`, method: "tools/call", params: { name: "suggest_memory", ...envelope, ...params } });
    return next();
  };
  const suggest = async (args, response = {}, repeated = {}) => {
    let reply = await call({ arguments: args });
    const form = (isOld ? reply : reply.result.inputRequests?.save)?.params;
    if (form && isOld) {
      send({ id: reply.id, result: response });
      reply = await next();
    } else if (form) {
      const { requestState } = reply.result;
      reply = await call({ arguments: args, requestState, inputResponses: { save: response }, ...repeated });
    }
    return { form, text: reply.result.content?.[0].text };
  };
  const end = async () => {
    started.child.stdin.end();
    expect((await started.done).status).toBe(0);
  };
  return { suggest, end, invite: () => request("prompts/get", { name: "suggest", ...envelope }) };
};

const poolsOf = async (box) => {
  const memories = await box.json(["list"]);
  return { me: contents(memories.filter(({ file }) => !file)), team: contents(memories.filter(({ file }) => file)) };
};
const inboxOf = async (box) => contents((await box.json(["propose"])).proposals);

describe.each(["2025-11-25", "2026-07-28"])("on MCP %s", (version) => {
  it("saves only what the person chose to save", async () => {
    const box = sandbox();
    const { suggest, invite, end } = await connect(box, version);
    await invite();
    const first = await suggest({ content: "Logs are JSON.", when: ["output"] }, choosing("me"));
    expect(first.text).toContain("saved it, for themselves");
    expect(first.form.message).toMatch(/Logs are JSON\.\n.*output/);
    expect(first.form.requestedSchema).toEqual({
      type: "object",
      properties: { save: { type: "string", title: expect.any(String), enum: ["no", "me"] } },
      required: ["save"],
    });

    for (const [content, response] of Object.entries({
      "Tabs are wide.": choosing("no"),
      "Builds use Bazel.": { action: "decline" },
    })) {
      expect((await suggest({ content }, response)).text).toContain("turned this down");
      expect(await suggest({ content }, choosing("me"))).toEqual({ text: expect.stringContaining("turned this down") });
    }

    const unanswered = {
      "A cancel is no answer.": { ...choosing("me"), action: "cancel" },
      "An empty form is no answer.": { action: "accept", content: {} },
      "A wrong value is no answer.": choosing(true),
      "A choice that was not offered is no answer.": choosing("team"),
    };
    for (const [content, response] of Object.entries(unanswered))
      expect(
        (await suggest({ content, save: "me", inputResponses: { save: choosing("me") } }, response)).text,
      ).toContain("did not answer");

    await box.run(["team", "on"]);
    const shared = await suggest({ content: "Dates are in UTC." }, choosing("team"));
    expect(shared.form.requestedSchema.properties.save.enum).toEqual(["no", "me", "team"]);
    expect(shared.text).toContain("for the team");
    await end();
    expect(await poolsOf(box)).toEqual({ me: ["Logs are JSON."], team: ["Dates are in UTC."] });
    expect(await inboxOf(box)).toEqual(Object.keys(unanswered));
  });

  it.each([
    ["an unknown client", "other", { elicitation: {} }],
    ["a client without forms", "codex-mcp-client", {}],
  ])("does not ask in %s", async (_, name, capabilities) => {
    const box = sandbox();
    const { suggest, end } = await connect(box, version, name, capabilities);
    expect(await suggest({ content: "Logs are JSON." }, choosing("me"))).toEqual({
      text: expect.stringContaining("not saved"),
    });
    await end();
    expect(await inboxOf(box)).toEqual(["Logs are JSON."]);
  });
});

it("ties a response to the form that was shown, and asks past the limit after :memory suggest", async () => {
  const box = sandbox();
  const { suggest, end } = await connect(box, "2026-07-28", "codex-mcp-client");
  await suggest({ content: "Logs are JSON." }, choosing("me"), { arguments: { content: "Logs are XML." } });
  await suggest({ content: "Tabs are wide." }, choosing("me"), { requestState: "unknown" });
  const late = { content: "Dates are in UTC." };
  await suggest(late, { action: "cancel" });
  expect(await suggest(late, choosing("me"))).toEqual({ text: expect.stringContaining("enough questions") });
  expect(await poolsOf(box)).toEqual({ me: ["Logs are JSON."], team: [] });
  await box.run(["hook", "claude"], {
    input: JSON.stringify({ prompt: ":memory suggest", session_id: "s", cwd: box.cwd }),
  });
  expect((await suggest(late, choosing("me"))).text).toContain("saved it");
  await end();
});

it("replaces a memory of the team only for the team, and keeps a private one from it", async () => {
  const box = sandbox();
  await box.run(["team", "on"]);
  const save = async (...args) => (await box.json(["remember", ...args])).memory.id;
  const replaces = await save("--team", "Logs are XML.");
  const secret = await save("--private", "My desk is upstairs.");
  const { suggest, end } = await connect(box, "2026-07-28");
  const { form } = await suggest({ content: "My desk is downstairs.", replaces: secret }, choosing("team"));
  expect(form.requestedSchema.properties.save.enum).toEqual(["no", "me"]);
  const mine = await suggest({ content: "Logs are plain text.", replaces }, choosing("me"));
  expect(mine.form.message).toContain("if you answer team: Logs are XML.");
  expect((await poolsOf(box)).team).toEqual(["Logs are XML."]);
  await suggest({ content: "Logs are JSON.", replaces }, choosing("team"));
  await end();
  const { me, team } = await poolsOf(box);
  expect([me.sort(), team]).toEqual([["Logs are plain text.", "My desk is upstairs."], ["Logs are JSON."]]);
});
