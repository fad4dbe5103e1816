import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { client, methods, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import { expect, it } from "@effect/vitest";
import { fact, scratchProject, timesIn } from "./project.js";

const { box, model, pathOf, start, ask, configure, expectProposal } = await scratchProject();
configure(".cache/nanocoder/models.json", { data: {}, expiresAt: 9999999999999 });
const providers = [{ name: "mock", baseUrl: `${model.url}/v1`, models: ["mock"] }];
box.write(join(box.env.NANOCODER_CONFIG_DIR, "agents.config.json"), JSON.stringify({ nanocoder: { providers } }));

it("Nanocoder, behind the bridge, is given a fact that was saved with /remember", async () => {
  const bridge = start("nanocoder-memory", ["acp", "--", pathOf("nanocoder"), "--acp"]);
  const closed = new Promise((done) => bridge.on("close", done));
  const updates = [];
  await client({ name: "test" })
    .onNotification(methods.client.session.update, ({ params }) => void updates.push(params.update))
    .connectWith(ndJsonStream(Writable.toWeb(bridge.stdin), Readable.toWeb(bridge.stdout)), async (agent) => {
      await agent.request(methods.agent.initialize, { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} });
      const { sessionId } = await agent.request(methods.agent.session.new, { cwd: box.cwd, mcpServers: [] });
      const prompt = async (text) => {
        const reply = await agent.request(methods.agent.session.prompt, {
          sessionId,
          prompt: [{ type: "text", text }],
        });
        expect(reply.stopReason).toBe("end_turn");
        return model.take();
      };
      expect(await prompt(`/remember ${fact}`)).toEqual([]);
      expect(timesIn(await prompt("Tidy the changelog."))).toBe(0);
      expect(timesIn(await prompt("fix auth"))).toBe(1);
      expect(timesIn(await prompt("fix auth"))).toBe(1);
      await prompt("/clear");
      expect(timesIn(await prompt("fix auth"))).toBe(1);
      await prompt("We always use pnpm, never npm.");
    });
  bridge.stdin.end();
  await closed;
  expect(updates.filter(({ content }) => content?.text === "Recalling 1 project memory...\n")).toHaveLength(2);
  expect(updates.findLast(({ availableCommands }) => availableCommands).availableCommands).toContainEqual(
    expect.objectContaining({ name: "remember" }),
  );
  expectProposal("Nanocoder", "We always use pnpm, never npm.");
});

it("Nanocoder 1.30.0 is unharmed by our plugin file, and calls recall_memories over MCP", async () => {
  expect(box.run(["setup", "nanocoder"]).status).toBe(0);
  expect(box.read(".nanocoder/plugins/nanocoder-memory.mjs")).toContain("apiVersion");
  model.script.push({ tool: "recall_memories", input: { query: "auth" } });
  const requests = await ask("nanocoder", ["--plain", "--trust-directory", "--mode", "yolo", "run", "Look it up."]);
  expect([timesIn(requests.slice(0, 1)), timesIn(requests)]).toEqual([0, 1]);
});
