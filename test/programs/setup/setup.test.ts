import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import fc from "fast-check";
import { parse } from "smol-toml";
import { commandLine } from "../../../src/layers/agents/hook-command.js";
import { handlersOf, hookEntry } from "../../../src/layers/agents/hook-entries.js";
import { agentNamed } from "../../../src/layers/agents/known/index.js";
import { jsonServerEntry, tomlServerEntry } from "../../../src/layers/agents/server-entries.js";
import { parseSettingsFile } from "../../../src/layers/settings/json-edit.js";
import { binary, sandbox } from "../../support/sandbox.js";

const theirJson = `{
    // Mine.
    "hooks": {
        "SessionStart": [{ "hooks": [{ "type": "command", "command": "other-tool hook codex" }] }], /* kept */
    },
    "mcpServers": { "other": { "command": "other" } } // last
}`;
const theirToml = '# Mine.\nmodel = "x"\n\n[mcp_servers.other] # theirs\ncommand = "other"\n';

const files = {
  claude: { project: [".claude/settings.json", ".mcp.json"], user: [".claude/settings.json", ".claude.json"] },
  codex: { project: [".codex/hooks.json", ".codex/config.toml"], user: [".codex/hooks.json", ".codex/config.toml"] },
  gemini: { project: [".gemini/settings.json"], user: [".gemini/settings.json"] },
  nanocoder: { project: [".mcp.json"], user: ["../config/.mcp.json"] },
};

describe.each(Object.keys(files).flatMap((agent) => ["project", "user"].map((scope) => [agent, scope])))(
  "setup %s for the %s",
  (agent, scope) => {
    const prepared = () => {
      const box = sandbox();
      const paths = files[agent][scope].map((path) => join(scope === "user" ? box.env.HOME : box.cwd, path));
      const setup = (...flags) => box.json(["setup", agent, ...(scope === "user" ? ["--user"] : []), ...flags]);
      return { box, paths, setup, texts: () => paths.map(box.read) };
    };

    it("adds one entry however often it runs, and takes it out to the byte", async () => {
      const { box, paths, setup, texts } = prepared();
      for (const path of paths) box.write(path, path.endsWith(".toml") ? theirToml : theirJson);
      const before = texts();
      expect((await setup("--dry-run")).changes[0].action).toBe("added");
      expect(texts()).toEqual(before);
      await setup();
      const after = texts();
      expect((await setup()).changes.filter(({ action }) => action !== "unchanged")).toEqual([]);
      expect(texts()).toEqual(after);
      const parts = agent !== "nanocoder" ? ["hook", "mcp"] : scope === "project" ? ["mcp", "hook"] : ["mcp"];
      // Their settings hold a comment, for which Claude Code drops the file.
      expect((await box.json(["status"])).agents).toEqual(agent === "claude" ? [] : [{ agent, scope, parts }]);
      await setup("--remove");
      expect([texts(), (await box.json(["status"])).agents]).toEqual([before, []]);
    });

    it("leaves no file of its own behind, and writes none when one is invalid", async () => {
      const { box, paths, setup } = prepared();
      await setup();
      await setup("--remove");
      expect(paths.filter(existsSync)).toEqual([]);
      box.write(paths.at(-1), '{"broken": ');
      expect((await setup()).message).toContain("left alone");
      expect([paths.filter(existsSync), box.read(paths.at(-1))]).toEqual([[paths.at(-1)], '{"broken": ']);
    });
  },
);

it("writes each host's own events and unit of time, and names what is left to do", async () => {
  const box = sandbox();
  mkdirSync(join(box.root, "bin"));
  symlinkSync(binary, join(box.root, "bin", "nanocoder-memory"));
  mkdirSync(join(box.cwd, "src"));
  const setup = async (...args) =>
    (await box.run(["setup", ...args], { cwd: join(box.cwd, "src"), env: { PATH: `${box.root}/bin:${box.env.PATH}` } }))
      .stdout;

  expect(await setup("codex")).toContain("approve the hooks");
  expect(JSON.parse(box.read(".codex/hooks.json")).hooks.PostToolUse).toMatchObject([
    {
      matcher: "Bash|apply_patch|mcp__.*",
      hooks: [{ type: "command", command: "nanocoder-memory hook codex; exit 0" }],
    },
  ]);
  await setup("codex", "--prompts-only");
  const groups = [{ hooks: [{ type: "command", command: "nanocoder-memory hook codex; exit 0", timeout: 30 }] }];
  expect(JSON.parse(box.read(".codex/hooks.json"))).toEqual({
    hooks: { UserPromptSubmit: groups, SessionStart: groups },
  });
  await setup("gemini");
  expect(JSON.parse(box.read(".gemini/settings.json"))).toMatchObject({
    hooks: { BeforeAgent: [{ hooks: [{ name: "nanocoder-memory", timeout: 30_000 }] }] },
    mcpServers: { "nanocoder-memory": { command: "nanocoder-memory", args: ["mcp"] } },
  });
  expect(await setup("nanocoder")).toContain('"args": ["acp", "--", "nanocoder", "--acp"]');
  expect((await box.run(["setup", "emacs"])).status).toBe(2);
});

it("writes a command that runs from an awkward path, and updates it when the package has moved", async () => {
  const box = sandbox();
  await box.run(["setup", "claude"]);
  const folder = join(box.root, "it's $HOME (x86)");
  cpSync(dirname(binary), folder, { recursive: true });
  execSync(`${commandLine([process.execPath, join(folder, basename(binary))], false)} setup claude`, box);
  const [{ hooks }, ...others] = JSON.parse(box.read(".claude/settings.json")).hooks.UserPromptSubmit;
  expect([hooks[0].command.includes("x86"), others]).toEqual([true, []]);
  expect(String(execSync(hooks[0].command, { ...box, input: '{"prompt":":memory"}' }))).toContain(
    "No project memories",
  );
  expect(readdirSync(join(box.cwd, ".claude"))).toEqual(["settings.json"]);
  expect(commandLine(["node", "C:\\Program Files\\a.cjs", "mcp"], true)).toBe('node "C:/Program Files/a.cjs" mcp');
});

it.each([
  ["claude", "nanocoder"],
  ["nanocoder", "claude"],
])("keeps the server in the shared .mcp.json when %s is removed and %s is not", async (first, second) => {
  const box = sandbox();
  for (const args of [[first], [second], [first, "--remove"]]) await box.run(["setup", ...args]);
  expect((await box.json(["status"])).agents).toMatchObject([
    { agent: second, parts: expect.arrayContaining(["mcp"]) },
  ]);
  await box.run(["setup", second, "--remove"]);
  expect(existsSync(join(box.cwd, ".mcp.json"))).toBe(false);
});

const entryFor = (agent, plain) => {
  const commands = { plain, guarded: `${plain} || true` };
  return hookEntry(agent, handlersOf(agentNamed(agent).hook, commands.guarded, {}, false), commands);
};

describe("an entry", () => {
  const hook = entryFor("codex", "nanocoder-memory hook codex");
  const server = jsonServerEntry(["nanocoder-memory"], {});

  it("comes out of any settings file as it went in", () => {
    const group = fc.constant({ hooks: [{ command: "other" }] });
    const events = fc.dictionary(
      fc.constantFrom("UserPromptSubmit", "SessionStart", "Stop"),
      fc.array(group, { maxLength: 2 }),
    );
    const servers = fc.dictionary(fc.constantFrom("a", "b"), fc.constant({}));
    const settings = fc.record({ hooks: events, mcpServers: servers, model: fc.string() }, { requiredKeys: [] });
    const layout = fc.tuple(fc.constantFrom("", "  ", "\t"), fc.constantFrom("\n", "\r\n", " // note\n"));
    fc.assert(
      fc.property(settings, layout, (value, [indent, lineEnd]) => {
        const text = `${JSON.stringify(value, null, indent)}\n`.replaceAll("\n", lineEnd);
        const added = server.add(hook.add(text));
        expect([hook.isIn(added), server.isIn(added), parseSettingsFile(added).model]).toEqual([
          true,
          true,
          value.model,
        ]);
        expect(hook.remove(server.remove(added))).toBe(text);
      }),
      { seed: 5, numRuns: 300 },
    );
  });

  it("leaves another tool's handler in a group that it shares, and refuses an odd shape", () => {
    const shared = (...commands) =>
      JSON.stringify({ hooks: { UserPromptSubmit: [{ hooks: commands.map((command) => ({ command })) }] } });
    expect(hook.remove(shared("nanocoder-memory hook codex", "other"))).toBe(shared("other"));
    expect(['{"hooks":[]}', '{"hooks":{"SessionStart":{}}}', "[]"].map(hook.isValid)).toEqual([false, false, false]);
  });

  it("keeps what the person put around its command", () => {
    const extended = hook.add("").replaceAll('"nanocoder-memory hook', '"A=b nanocoder-memory hook');
    expect(hook.add(extended)).toBe(extended);
  });

  it("in TOML keeps what the person put in and around it", () => {
    const [old, moved] = [
      tomlServerEntry(["nanocoder-memory"]),
      tomlServerEntry(["node", 'C:\\a "b"\\nanocoder-memory.cjs']),
    ];
    for (const text of ["", "a = 1", theirToml, theirToml.replaceAll("\n", "\r\n")])
      expect(old.remove(old.add(text))).toBe(text);

    const tail = "\n# Next.\n[projects.x]\nn = 1\n";
    const grown = `a = 1\n\n[mcp_servers.nanocoder-memory]\ncommand = "x"\ntimeout = 5\n\n[mcp_servers.nanocoder-memory.env]\nA = "b"\n${tail}`;
    expect(moved.isValid(grown)).toBe(true);
    expect(parse(moved.add(grown)).mcp_servers["nanocoder-memory"]).toMatchObject({
      command: "node",
      timeout: 5,
      env: { A: "b" },
    });
    expect(moved.remove(grown)).toBe(`a = 1\n${tail}`);
    const inline = old.add('mcp_servers = { other = { command = "x" } }');
    expect(Object.keys(parse(inline).mcp_servers)).toEqual(["other", "nanocoder-memory"]);
    expect(["mcp_servers = 1", "a = "].map(old.isValid)).toEqual([false, false]);
  });
});

it.each([
  ["./audit.sh; OURS", "./audit.sh"],
  ["./audit.sh && OURS || true", "./audit.sh"],
  ["OURS; ./audit.sh", "./audit.sh"],
  ["./a.sh; OURS && ./b.sh", "./a.sh; ./b.sh"],
  ["tee -a log | OURS", "tee -a log | cat >/dev/null"],
  ["OURS | tee -a log", "true | tee -a log"],
  ["timeout 5 OURS 2>>log", "timeout 5 true 2>>log"],
  ["sh -c 'cd app && OURS'", "sh -c 'cd app && true'"],
])("keeps the person's part of the hook command %s", (shape, theirs) => {
  const entry = entryFor("claude", "/new/nanocoder-memory hook claude");
  const commandIn = (text) => JSON.parse(text).hooks.UserPromptSubmit[0].hooks[0].command;
  for (const old of ["/old/bin/nanocoder-memory", "node /old/nanocoder-memory.cjs", "npx -y nanocoder-memory"]) {
    const command = shape.replace("OURS", `${old} hook claude`);
    const text = entry.add(JSON.stringify({ hooks: { UserPromptSubmit: [{ hooks: [{ command }] }] } }));
    expect(commandIn(text)).toBe(shape.replace("OURS", "/new/nanocoder-memory hook claude"));
    expect(commandIn(entry.remove(text))).toBe(theirs);
  }
});

it("writes tool hooks that succeed on a machine without the binary", async () => {
  const box = sandbox();
  await box.run(["setup", "claude"]);
  const { command } = JSON.parse(box.read(".claude/settings.json")).hooks.PreToolUse[0].hooks[0];
  expect(String(execSync(command.replace(/^\S+/, "missing"), { ...box, stdio: "pipe" }))).toBe("");
});

it("with no agent named, takes one that has only our hooks", async () => {
  const box = sandbox();
  await box.json(["setup", "claude"]);
  const { changes } = await box.json(["setup"]);
  expect(changes.map(({ agent, action }) => `${agent} ${action}`)).toEqual(["claude unchanged", "claude unchanged"]);
});
