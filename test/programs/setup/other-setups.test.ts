import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "@effect/vitest";
import { readHookCommand } from "../../../src/layers/agents/hook-command.js";
import { sandbox } from "../../support/sandbox.js";

const call = "nanocoder-memory hook claude";

it.each([
  [`echo ${call} is off`, false],
  [`echo "a; ${call}"`, false],
  [`# ${call}`, false],
  [`env -i echo ${call}`, false],
  [`${call}-old`, false],
  [`"$CLAUDE_PROJECT_DIR"/node_modules/.bin/${call}`, true],
  [`timeout 5 grep ${call}`, false],
  [`A=1 /usr/bin/env -u B timeout -s KILL 5s nice -n 3 ${call}`, true],
  [`bash -lc 'cd x && exec ${call}'`, true],
  [`echo ${call}; ${call}`, true],
])("%s is ours: %s", (command, isOurs) => expect(readHookCommand(command, "claude") !== undefined).toBe(isOurs));

it("upgrades a guard, a timeout and a matcher of 0.1.0, and leaves the person's own matcher", async () => {
  const box = sandbox();
  const group = (matcher, timeout) => [
    { matcher, hooks: [{ type: "command", command: "nanocoder-memory hook qwen || true", timeout }] },
  ];
  const upgraded = async (matcher, timeout) => {
    box.write(".qwen/settings.json", JSON.stringify({ hooks: { PostToolUse: group(matcher, timeout) } }));
    await box.run(["setup", "qwen"]);
    return JSON.parse(box.read(".qwen/settings.json")).hooks.PostToolUse;
  };
  const hooks = [{ command: expect.stringMatching(/hook qwen \|\| exit 0$/), timeout: 30_000 }];
  expect(await upgraded("read_file|edit|write_file|run_shell_command", 10)).toMatchObject([
    { matcher: expect.stringContaining("grep_search"), hooks },
  ]);
  expect(await upgraded("read_file", 30_000)).toMatchObject([{ matcher: "read_file", hooks }]);
});

it("writes nothing that Windows PowerShell cannot parse", async () => {
  const box = sandbox();
  await box.run(["setup", "claude", "codex", "copilot", "cursor", "gemini"]);
  const files = [
    ".claude/settings.json",
    ".codex/hooks.json",
    ".github/hooks/nanocoder-memory.json",
    ".cursor/hooks.json",
    ".gemini/settings.json",
  ];
  expect(files.filter((file) => /\|\||&&/.test(box.read(file)))).toEqual([]);
});

it("refuses a file with two hooks keys, names an ignored file, and leaves a folder that was empty before", async () => {
  const box = sandbox();
  box.write(".claude/settings.json", '{"hooks":{},"hooks":{}}');
  expect((await box.run(["setup", "claude"])).stderr).toContain('one "hooks"');
  box.write(".gitignore", ".gemini\n");
  expect((await box.run(["setup", "gemini"])).stdout).toContain("teammates will not get it");
  const folder = join(box.env.HOME, ".cursor");
  mkdirSync(folder);
  for (const more of [[], ["--remove"]]) await box.run(["setup", "cursor", "--user", ...more]);
  expect([existsSync(folder), existsSync(join(folder, "hooks.json"))]).toEqual([true, false]);
});

it("leads status with the person's own agent", async () => {
  const box = sandbox();
  await box.run(["setup", "qwen"]);
  expect((await box.run(["status"])).stdout).toMatch(/memories\?\n {2}qwen .*\n {2}Not set up: claude/s);
});

it.each([
  ["apply_patch", "*** Begin Patch\n*** Update File: ledger/sum.go\n+x\n*** End Patch", true],
  ["Edit", { input: "*** Begin Patch\n*** Update File: ledger/sum.go\n+x\n*** End Patch" }, true],
  ["powershell", { command: "Get-Content ledger/sum.go" }, true],
  ["NotebookEdit", { notebook_path: "ledger/a.ipynb" }, true],
  ["Grep", { pattern: "x", path: "ledger/sum.go" }, true],
  ["Grep", { pattern: "x", path: "ledger" }, true],
  ["Grep", { pattern: "x" }, false],
])("Copilot's %s with %j is an action: %s", async (tool_name, tool_input, isAction) => {
  const box = sandbox();
  box.write("ledger/sum.go", "");
  await box.run(["remember", "--path", "ledger/**", "Amounts are cents."]);
  const input = JSON.stringify({ hook_event_name: "PostToolUse", cwd: box.cwd, tool_name, tool_input });
  expect((await box.run(["hook", "copilot"], { input })).stdout.includes("cents")).toBe(isAction);
});

it("guesses a category only for a slip", async () => {
  const box = sandbox();
  const guesses = async (name) => (await box.run(["remember", "-c", name, "A fact."])).stderr.includes("Did you mean");
  expect([await guesses("workflow"), await guesses("architecure"), await guesses("style")]).toEqual([
    false,
    true,
    true,
  ]);
});

it("takes node's own flags as part of our command", () =>
  expect(readHookCommand("node --no-warnings /x/nanocoder-memory.cjs hook claude", "claude").userPart).toBe(""));
