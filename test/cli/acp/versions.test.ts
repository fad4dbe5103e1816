import { expect, it } from "@effect/vitest";
import { makeBridge } from "../../../src/cli/acp/bridge.js";
import { sandbox } from "../../support/sandbox.js";

const opened = async (protocolVersion) => {
  const { cwd } = sandbox({ origin: "" });
  const sent = [];
  const { fromEditor, fromAgent } = makeBridge((message) => sent.push(message));
  await fromEditor({ id: 1, method: "initialize", params: { protocolVersion: 2 } });
  await fromAgent({ id: 1, result: { protocolVersion } });
  await fromEditor({ id: 2, method: "session/new", params: { cwd } });
  const [, commands] = await fromAgent({ id: 2, result: { sessionId: cwd } });
  return {
    sent,
    commands: commands.params.update.availableCommands,
    prompt: async (text) =>
      JSON.stringify(
        await fromEditor({
          id: 3,
          method: "session/prompt",
          params: { sessionId: cwd, prompt: [{ type: "text", text }] },
        }),
      ),
    update: (update) => fromAgent({ method: "session/update", params: { sessionId: cwd, update } }),
  };
};

it("speaks version 2 once it is agreed", async () => {
  const { sent, commands, prompt } = await opened(2);
  await prompt("/remember Auth uses Clerk.");
  await prompt("fix auth");
  const messageId = expect.any(String);
  expect(commands[0]).toMatchObject({ type: "command", input: { type: "text" } });
  expect(sent.map(({ params, result }) => params?.update ?? result)).toMatchObject([
    { sessionUpdate: "user_message", messageId },
    { state: "running" },
    { sessionUpdate: "agent_message_chunk", messageId },
    { state: "idle", stopReason: "end_turn" },
    { messageId },
    { sessionUpdate: "agent_thought_chunk", messageId },
  ]);
});

it("sends again after a compaction, and proposes nothing from an agent's answer to /clear", async () => {
  const { sent, prompt, update } = await opened(1);
  await prompt("/remember Auth uses Clerk.");
  expect(sent.at(-1).result).toEqual({ stopReason: "end_turn" });
  expect([await prompt("fix auth"), await prompt("fix auth")].map((text) => text.includes("Clerk"))).toEqual([
    true,
    false,
  ]);
  await update({ sessionUpdate: "compaction_update", compactionId: "c", status: "completed" });
  expect(await prompt("fix auth")).toContain("Clerk");
  await prompt("/clear");
  await update({
    sessionUpdate: "agent_message_chunk",
    content: { type: "text", text: "Sessions must always be cleared in the terminal." },
  });
  await prompt("/memory propose");
  expect(sent.at(-2).params.update.content.text).toContain("No durable memory proposals");
});
