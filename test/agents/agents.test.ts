import { spawn } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { client, methods, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import { beforeAll, expect, it } from "@effect/vitest";
import { binary, sandbox } from "../support/sandbox.js";
import { mockModel } from "./mock-model.js";

// One project and one fact, saved through the bridge in the first test and met by every agent after it.
const fact = "The auth module uses Clerk and avoids middleware in the edge runtime.";
const box = sandbox();
const model = await mockModel();
const home = (path) => join(box.env.HOME, path);

const start = (command, args, env = {}) => spawn(command, args, { cwd: box.cwd, env: { ...box.env, ...env } });

/** Runs an agent to its end, and gives what the model was sent. */
const ask = async (command, args, env) => {
  const child = start(command, args, env);
  child.stdin.end();
  const closed = new Promise((done) => child.on("close", done));
  const [stdout, stderr, status] = await Promise.all([text(child.stdout), text(child.stderr), closed]);
  expect(status, stdout + stderr).toBe(0);
  return model.take();
};

const timesIn = (requests) => requests.at(-1).split(fact).length - 1;

const expectProposal = (agent, content) => {
  const { stdout, stderr } = box.run(["propose", "--json"]);
  expect(stderr).toContain(`latest ${agent} conversation`);
  expect(JSON.parse(stdout).proposals).toMatchObject([{ content, source: "explicit-user" }]);
};

beforeAll(() => {
  expect(Object.keys(networkInterfaces()), "run these with: npm run test:agents").toEqual(["lo"]);
  mkdirSync(join(box.root, "bin"));
  symlinkSync(binary, join(box.root, "bin/nanocoder-memory"));
  box.env.PATH = `${box.root}/bin:${process.env.AGENT_PATH}:/usr/bin:/bin`;
  box.write(home(".cache/nanocoder/models.json"), '{"data":{},"expiresAt":9999999999999}');
  const providers = [{ name: "mock", baseUrl: `${model.url}/v1`, models: ["mock"] }];
  box.write(join(box.env.NANOCODER_CONFIG_DIR, "agents.config.json"), JSON.stringify({ nanocoder: { providers } }));
});

it("Nanocoder, behind the bridge, is given a fact that was saved with /remember", async () => {
  const bridge = start("nanocoder-memory", ["acp", "--", "nanocoder", "--acp"]);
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

it("Nanocoder calls recall_memories over MCP, and gets it", async () => {
  expect(box.run(["setup", "nanocoder"]).status).toBe(0);
  model.script.push({ tool: "recall_memories", input: { query: "auth" } });
  const requests = await ask("nanocoder", ["--plain", "--trust-directory", "--mode", "yolo", "run", "Look it up."]);
  expect([timesIn(requests.slice(0, 1)), timesIn(requests)]).toEqual([0, 1]);
});

const hosts = {
  codex: {
    name: "Codex",
    said: "We never deploy on Fridays.",
    read: { tool: "exec_command", input: { cmd: "cat ledger/sum.go" } },
    configure: () =>
      box.write(
        home(".codex/config.toml"),
        `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
model_providers.mock = { name = "mock", base_url = "${model.url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }
analytics = { enabled = false }
features = { plugins = false, remote_plugin = false, apps = false, daemon_auto_start = false, daemon_updates = false }
projects.${JSON.stringify(box.cwd)} = { trust_level = "trusted" }
`,
      ),
    // A person approves the hook in Codex's own screen. The flag stands in for that, for our hook in this scratch home.
    prompt: (text, resume) =>
      ask(
        "codex",
        [
          "exec",
          "-s",
          "workspace-write",
          "--dangerously-bypass-hook-trust",
          ...(resume ? ["resume", "--last"] : []),
          text,
        ],
        {
          MOCK_KEY: "dummy",
        },
      ),
  },
  gemini: {
    name: "Gemini CLI",
    said: "We always squash commits before merging.",
    read: { tool: "read_file", input: { file_path: "ledger/sum.go" } },
    configure: () =>
      box.write(
        home(".gemini/settings.json"),
        JSON.stringify({
          security: { auth: { selectedType: "gemini-api-key" } },
          model: { name: "gemini-2.5-flash" },
          privacy: { usageStatisticsEnabled: false },
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        }),
      ),
    prompt: (text, resume) =>
      ask(
        "gemini",
        [
          ...(resume ? ["--resume", "latest"] : []),
          "--allowed-mcp-server-names",
          "nanocoder-memory",
          "--yolo",
          "-p",
          text,
        ],
        {
          GEMINI_API_KEY: "dummy",
          GOOGLE_GEMINI_BASE_URL: model.url,
          GEMINI_CLI_TRUST_WORKSPACE: "true",
          GEMINI_CLI_NO_RELAUNCH: "1",
        },
      ),
  },
};

it.each(Object.keys(hosts))("after setup, %s is given the same fact, and only when it matters", async (agent) => {
  const { name, said, configure, prompt } = hosts[agent];
  configure();
  expect(box.run(["setup", agent]).status).toBe(0);

  const requests = await prompt("fix auth");
  expect(timesIn(requests)).toBe(1);
  expect(requests.at(-1)).toContain("recall_memories");
  expect(timesIn(await prompt("fix auth", "resume"))).toBe(1);

  expect(await prompt(`:remember The mascot of ${name} is an otter.`)).toEqual([]);
  expect(box.json(["list", name, "otter"])).toHaveLength(1);

  expect((await prompt(said)).at(-1)).not.toContain("## Project Context");
  expectProposal(name, said);
});

it.each(Object.keys(hosts))("%s is given a fact after a read that the prompt gave no hint of", async (agent) => {
  box.write("ledger/sum.go", "package ledger");
  box.run(["remember", "--path", "ledger/**", "Amounts are whole cents."]);
  model.script.push(hosts[agent].read);
  const requests = await hosts[agent].prompt("Add a discount.");
  expect(requests.map((request) => request.includes("whole cents"))).toEqual([false, true]);
});

it("Gemini CLI suggests a fact with cues, which is accepted and then given on a read", async () => {
  const input = { content: "Carriers bill by volume.", paths: ["shipping/**"], when: ["parcel"] };
  box.write("shipping/rates.go", "package shipping");
  model.script.push({ tool: "mcp_nanocoder-memory_suggest_memory", input });
  expect((await hosts.gemini.prompt(":memory suggest"))[0]).toContain("five at most");
  const { number } = box.json(["propose"]).proposals.find(({ suggestedBy }) => suggestedBy);
  expect(box.json(["accept", `${number}`]).memory).toMatchObject(input);
  model.script.push({ tool: "read_file", input: { file_path: "shipping/rates.go" } });
  expect((await hosts.gemini.prompt("Tidy up.")).map((request) => request.includes(input.content))).toEqual([
    false,
    true,
  ]);
});

it("Gemini CLI still takes prompts once the binary is gone", async () => {
  box.env.PATH = box.env.PATH.split(":").slice(1).join(":");
  expect(timesIn(await hosts.gemini.prompt("fix auth"))).toBe(0);
});
