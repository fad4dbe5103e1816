import { execFileSync } from "node:child_process";
import { expect, it } from "@effect/vitest";
import { hookDeadlineMs, hookTimeoutSeconds } from "../../../src/schema/deadlines.js";
import { sandbox } from "../../support/sandbox.js";

it("leaves the result of a call inside pi's codemode alone, and keeps the memory for the model's own call", async () => {
  const { cwd, env, run, read, write } = sandbox();
  await run(["setup", "pi"]);
  await run(["remember", "--path", "ledger/**", "Amounts are cents."]);
  write("plugin.mjs", read(".pi/extensions/nanocoder-memory.js"));
  const driver = write(
    "driver.mjs",
    `import plugin from "./plugin.mjs";
    const on = {};
    plugin({ on: (name, handler) => (on[name] = handler) });
    const ctx = { cwd: process.cwd(), sessionManager: { getSessionId: () => "s", getSessionFile() {} } };
    const call = { toolName: "read", input: { path: "ledger/sum.go" }, content: [] };
    const inScript = await on.tool_result({ ...call, parentToolCallId: "1" }, ctx);
    console.log(JSON.stringify([inScript, await on.tool_result(call, ctx)]));`,
  );
  expect(JSON.parse(execFileSync(process.execPath, [driver], { cwd, env, encoding: "utf8" }))).toEqual([
    null,
    { content: [{ type: "text", text: expect.stringContaining("cents") }] },
  ]);
});

it.each(["opencode", "pi", "nanocoder"])(
  "the plugin for %s waits until the hook itself has given up",
  async (agent) => {
    const box = sandbox();
    const { file } = (await box.json(["setup", agent])).changes.find(({ part }) => part === "hook");
    const waits = Number(/timeout: (\d+)/.exec(box.read(file))[1]);
    expect(waits).toBeGreaterThan(hookDeadlineMs);
    expect(waits).toBeLessThan(hookTimeoutSeconds * 1000);
  },
);
