import * as fs from "node:fs";
import { delimiter, join, win32 } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import { ConfigProvider, Effect, Layer } from "effect";
import { claude } from "../../../src/layers/agents/known/claude.js";
import { agents } from "../../../src/layers/agents/known/index.js";
import { standaloneHost } from "../../../src/layers/hosts/standalone.js";
import { toSystemError, unreadable, writeFailed } from "../../../src/layers/platform/files.js";
import { absolutePath } from "../../../src/layers/platform/folders.js";
import { makeNodeMachine } from "../../../src/layers/platform/machine.js";
import { layerNode } from "../../../src/layers/platform/node.js";
import { layerCallbacks } from "../../../src/layers/platform/notifier.js";
import { inFolder, readShell } from "../../../src/programs/recall/shell.js";
import { AgentSettings } from "../../../src/services/AgentSettings.js";
import { Machine } from "../../../src/services/Platform.js";
import { sandbox } from "../../support/sandbox.js";

const fact = "Amounts are whole cents.";

const afterTool = async (box, tool_name, tool_input) => {
  const event = { session_id: "one", cwd: box.cwd, hook_event_name: "PostToolUse", tool_name, tool_input };
  return (await box.run(["hook", "claude"], { input: JSON.stringify(event) })).stdout;
};

describe("a glob", () => {
  it.each([
    ["with backslashes", () => "src\\Ledger\\**", "src/Ledger/**"],
    ["under a linked root", (link) => `${link}/web/**`, "web/**"],
  ])("%s is saved from the root, with slashes", async (_, glob, saved) => {
    const box = sandbox();
    const cwd = join(box.root, "link");
    fs.symlinkSync(box.cwd, cwd);
    await box.run(["remember", fact, "--path", glob(cwd)], { cwd });
    expect((await box.run(["list"])).stdout).toContain(`paths: ${saved}\n`);
  });

  it.each([
    ["NFC", "NFD"],
    ["NFD", "NFC"],
  ])("in %s matches a path in %s", async (globForm, pathForm) => {
    const box = sandbox();
    const file_path = box.write("문서/a.md".normalize(pathForm), "");
    await box.run(["remember", fact, "--path", "문서/**".normalize(globForm)]);
    expect(await afterTool(box, "Read", { file_path })).toContain(fact);
  });

  it.each([
    ["Read", { file_path: "src/ledger/sum.ts" }],
    ["PowerShell", { command: "Set-Location src\\Ledger; Get-Content sum.ts" }],
  ])("matches the disk's own spelling for %s of %j", async (tool, input) => {
    const box = sandbox();
    box.write("src/Ledger/sum.ts", "");
    // Where the disk heeds case, a link gives the other spelling the same real path.
    if (!fs.existsSync(join(box.cwd, "src/ledger"))) fs.symlinkSync("Ledger", join(box.cwd, "src/ledger"));
    await box.run(["remember", fact, "--path", "src/Ledger/**"]);
    expect(await afterTool(box, tool, input)).toContain(fact);
  });
});

it.each([
  'cat "/c/Code/My App/src/sum.ts"',
  "cd /c/Code/My\\ App/src && cat sum.ts",
  "Set-Location 'c:\\Code\\My App\\src\\'; Get-Content sum.ts",
  'cd "C:\\Code\\My App"; Set-Location src\\ -PassThru; Get-Content sum.ts',
])("finds the file in %s on Windows", (command) => {
  const paths = readShell(command).words.map(({ folder, word }) =>
    absolutePath("win32", "D:\\other", inFolder(folder, word)),
  );
  expect(paths).toContain("C:\\Code\\My App\\src\\sum.ts");
});

describe("setup", () => {
  it("writes the same project files on Windows as on Linux", async () => {
    const written = [];
    for (const platform of ["linux", "win32"]) {
      const box = sandbox();
      box.write("../bin/nanocoder-memory", "");
      const PATH = join(box.root, "bin");
      const machine = Effect.map(makeNodeMachine(box.cwd), (real) => ({ ...real, platform, home: box.env.HOME }));
      const host = standaloneHost(Layer.merge(layerNode(box.cwd), Layer.effect(Machine, machine)), layerCallbacks());
      const targets = Effect.forEach(agents, (agent) =>
        Effect.flatMap(AgentSettings, ({ targetsOf }) => targetsOf(agent, "project")),
      ).pipe(Effect.provide(host), Effect.withConfigProvider(ConfigProvider.fromJson({ ...box.env, PATH })));
      const committed = (await Effect.runPromise(targets)).flat().filter(({ file }) => file.startsWith(box.cwd));
      written.push(committed.map(({ entry }) => entry.add("")).join("\n"));
    }
    expect(written[0]).toContain('"command": "nanocoder-memory"');
    expect(written[1]).toBe(written[0]);
  });

  it.each(["local", "project"])(
    "names the project with slashes in Claude Code's own file, in the %s scope",
    (scope) => {
      const place = { platform: "win32", root: "C:\\Code\\My App", home: "C:\\me", join: win32.join };
      expect(claude.registrations(place, scope).at(-1)).toMatchObject({
        file: "C:\\me\\.claude.json",
        section: ["projects", "C:/Code/My App", "mcpServers"],
      });
    },
  );
});

it.each([unreadable, writeFailed])("says that a file which another program holds is in use", (failure) => {
  expect(failure("a.json")(toSystemError("open", "a.json", { code: "EBUSY" })).message).toContain("in use");
});

it("never runs a git that the clone brought, even from PATH", async () => {
  const box = sandbox();
  for (const name of ["git", "git.exe"]) box.write(name, `#!/bin/sh\n: > '${box.root}/ran'`, { mode: 0o755 });
  const PATH = [".", "", box.cwd, box.env.PATH].join(delimiter);
  expect((await box.run(["remember", fact], { env: { PATH } })).status).toBe(0);
  expect([fs.existsSync(box.store), fs.existsSync(join(box.root, "ran"))]).toEqual([true, false]);
});
