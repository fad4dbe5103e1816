import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "@effect/vitest";
import { binary, sandbox } from "../../support/sandbox.js";

// A stand-in for a Nanocoder that loads plugins, written from its documented contract. No such release could be run.
const standIn = `
import { readdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
const [name] = readdirSync(".nanocoder/plugins").filter((file) => file.endsWith(".mjs"));
const { apiVersion, hooks } = (await import(pathToFileURL(".nanocoder/plugins/" + name))).default;
const known = ["tool.execute.before", "tool.execute.after", "tui.prompt.append", "session.compacting"];
if (apiVersion !== 1 || Object.keys(hooks).some((hook) => !known.includes(hook))) throw new Error("The file would be skipped.");
const answers = [];
for (const [hook, input] of JSON.parse(process.argv[1])) answers.push(await hooks[hook](input));
console.log(JSON.stringify(answers));`;

const prompt = ["tui.prompt.append", { prompt: "deploys" }];
const read = ["tool.execute.after", { toolName: "read_file", toolArgs: { path: "ledger/sum.go" }, toolResult: "" }];
const attempt = ["tool.execute.before", { toolName: "execute_bash", toolArgs: { command: "git push" } }];
const plugin = ".nanocoder/plugins/nanocoder-memory.mjs";

const connected = async () => {
  const box = sandbox();
  await box.run(["setup", "nanocoder"]);
  const play = (...events) =>
    JSON.parse(
      execFileSync(process.execPath, ["--input-type=module", "-e", standIn, JSON.stringify(events)], {
        cwd: box.cwd,
        env: box.env,
        encoding: "utf8",
      }),
    );
  return { ...box, play };
};

it("recalls on tool calls, forgets at a compaction, and adds to a prompt only what Nanocoder cannot see", async () => {
  const box = await connected();
  await box.run(["team", "on"]);
  for (const args of [
    ["--path", "ledger/**", "Amounts are cents."],
    ["Deploys are mine."],
    ["--team", "Deploys are shared."],
    ["--global", "Deploys are global."],
  ])
    await box.run(["remember", ...args]);
  const [added, ...rest] = box.play(prompt, read, read, ["session.compacting", {}], read, [
    "tui.prompt.append",
    { prompt: ":remember Not by a plugin." },
  ]);
  const appended = { append: expect.stringContaining("Amounts are cents.") };
  expect([added.match(/mine|shared|global/g), ...rest]).toEqual([
    ["shared", "global"],
    appended,
    null,
    null,
    appended,
    null,
  ]);
  expect(await box.json(["list", "plugin"])).toEqual([]);
  await box.run(["setup", "nanocoder", "--remove"]);
  expect(existsSync(join(box.cwd, ".nanocoder"))).toBe(false);
});

it.each([
  ["is missing", undefined],
  ["fails", "console.log('oops'); process.exit(3);"],
])("does nothing if the binary %s", async (_, script) => {
  const box = await connected();
  const other = join(box.root, "other.cjs");
  if (script) box.write(other, script);
  expect(box.read(plugin)).toContain(binary);
  box.write(plugin, box.read(plugin).replace(binary, other));
  expect(box.play(prompt, attempt, read)).toEqual([null, null, null]);
});

it("holds a command once", async () => {
  const box = await connected();
  await box.run(["remember", "--before", "git push", "Rebase first."]);
  expect(box.play(attempt, attempt)).toEqual([{ block: expect.stringContaining("Rebase first.") }, null]);
});

const call = (toolName, toolArgs) => ["tool.execute.after", { toolName, toolArgs, toolResult: "" }];

it("follows the shell into a folder and out again, and recalls on a search", async () => {
  const box = await connected();
  box.write("ledger/sum.go", "");
  box.write("web/app.ts", "");
  await box.run(["remember", "--path", "ledger/sum.go", "Amounts are cents."]);
  await box.run(["remember", "--path", "web/**", "Pages are static."]);
  expect(
    box.play(
      call("execute_bash", { command: "cd ledger" }),
      call("read_file", { path: "sum.go" }),
      call("execute_bash", { command: "cd .." }),
      call("search_file_contents", { query: "x", path: "web/app.ts" }),
    ),
  ).toEqual([null, { append: expect.stringContaining("cents") }, null, { append: expect.stringContaining("static") }]);
});
