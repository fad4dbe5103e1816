import { execFileSync } from "node:child_process";
import { existsSync, truncateSync } from "node:fs";
import { describe, expect, it } from "@effect/vitest";
import { contents, record, records } from "../support/records.js";
import { binary, onTerminal, sandbox } from "../support/sandbox.js";

describe("the binary", () => {
  it("saves, lists, recalls and deletes", async () => {
    const box = sandbox();
    expect(box.runBinary([])).toEqual({ status: 0, stdout: "No project memories saved.\n", stderr: "" });
    expect(box.runBinary(["remember", "-"], { input: "Auth uses Clerk.\n" }).stdout).toMatch(
      /^Remembered project memory\.\n/,
    );
    const id = (await box.json(["list"]))[0].id.slice(0, 8);
    expect(box.runBinary(["ls"]).stdout).toBe(`${id}  [project]  Auth uses Clerk.\n`);
    expect(box.runBinary(["recall", "fix", "auth"])).toEqual({
      status: 0,
      stdout: "## Project Context\n\n```\n- Auth uses Clerk.\n```\n",
      stderr: "Recalling 1 project memory...\n",
    });
    expect(await box.json(["recall", "weather"])).toEqual({ block: "", memories: [], tokens: 0 });
    expect(box.runBinary(["rm", id]).stdout).toBe(`Deleted memory: ${id}\n`);
    expect(box.runBinary(["clear"]).stdout).toBe("Cleared project memories.\n");
  });

  it("saves text that looks like options word for word", async () => {
    const text = "Use list --log-level debug --wizard --help --version -- or --a=b -xyz";
    expect((await sandbox().json(["remember", ...text.split(" ")])).memory.content).toBe(text);
  });

  it.each([
    [["delete", "-"], 2, "BadUsage"],
    [["delete", ""], 2, "BadUsage"],
    [["clear", "00000001"], 2, "BadUsage"],
    [["remember", " "], 2, "BadUsage"],
    [["recall", "--budget", "many", "x"], 2, "BadUsage"],
    [["config", "colour", "red"], 2, "BadUsage"],
    [["delete", "0000"], 1, "Ambiguous"],
    [["delete", "ffff"], 1, "NotFound"],
    [["remember", "-c", "nope", "x"], 1, "UnknownCategory"],
    [["recall", "-"], 1, "TooLarge"],
  ])("refuses %j with code %i", async ([name, ...args], status, _tag) => {
    const box = sandbox();
    box.write(box.store, JSON.stringify(records(2)));
    const result = await box.run([name, "--json", ...args], { input: "x".repeat(5_000_000) });
    expect([result.status, JSON.parse(result.stdout)]).toMatchObject([status, { _tag, message: expect.any(String) }]);
    expect(JSON.parse(box.read(box.store))).toEqual(records(2));
  });

  it("ends with the refusal's code", () => {
    const box = sandbox();
    const refused = [["delete", "ffff"], ["frob"], ["recall", "--frob"], ["recall", "--budget", "many", "x"], ["hook"]];
    expect(refused.map((args) => box.runBinary(args).status)).toEqual([1, 2, 2, 2, 0]);
  });

  it("refuses a store over 64 MB", async () => {
    const box = sandbox();
    truncateSync(box.write(box.store, "[]"), 65 * 1024 * 1024);
    expect(await box.run(["remember", "x"])).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining("over 64 MB"),
    });
  });

  it("prints no control character from a record, in any output", async () => {
    const box = sandbox();
    const hostile = record(1, "auth \u001b[2J\u009b\u202e\u0000x", { category: "a\u001b[1mb" });
    box.write(box.store, JSON.stringify([hostile]));
    for (const args of [["list"], ["list", "--json"], ["recall", "auth"], ["recall", "--json", "auth"]]) {
      expect((await box.run(args)).stdout).toMatch(/^[ -~\n]+$/);
    }
    expect(await box.json(["list"])).toEqual([hostile]);
  });

  it("is silent when the reader of a pipe leaves", () => {
    const box = sandbox();
    box.write(box.store, JSON.stringify(records(5000)));
    const output = execFileSync("sh", ["-c", `('${binary}' list | head -n 1) 2>&1`], { cwd: box.cwd, env: box.env });
    expect(String(output)).toBe("00000001  [project]  Fact number1\n");
  });

  it("stores every one of 8 saves that meet a dead owner's lock", async () => {
    const box = sandbox();
    box.write(`${box.store}.lock`, "999999999");
    const facts = contents(records(8));
    const results = await Promise.all(facts.map((fact) => box.start(["remember", fact]).done));
    expect(results.map(({ status }) => status)).toEqual(facts.map(() => 0));
    expect(contents(await box.json(["list"])).sort()).toEqual(facts);
  });

  it("exits 130 when interrupted", async () => {
    const box = sandbox();
    const { child, done } = box.start(["remember", "-"]);
    // The write completes only once the command is reading.
    await new Promise((written) => child.stdin.write("x".repeat(1_000_000), written));
    child.kill("SIGINT");
    expect((await done).status).toBe(130);
    expect(existsSync(box.store)).toBe(false);
  });

  it("shows each setting's source and clamping", async () => {
    const box = sandbox();
    box.write(box.preferences, '{"semanticMemoryTokenBudget": 99999}');
    const { stdout } = await box.run(["status"]);
    expect(stdout).toContain(`File      ${box.store}\nMemories  0 of 500`);
    expect(stdout).toMatch(/budget +4000 +user preferences, clamped from 99999\n +limit +8 +default/);
    expect(await box.json(["config", "limit", "0"])).toMatchObject({ _tag: "Clamped", value: 1 });
    expect((await box.run(["config", "semanticMemoryLimit"])).stdout).toBe("1\n");
  });

  it.each([
    ["re", "remember recall"],
    ["rm --p", "--purge"],
    ["remember -c co", "codingStyle"],
    ["config b", "budget"],
  ])("completes %j in bash", async (line, expected) => {
    const script = `${(await sandbox().run(["--completions", "bash"])).stdout}
      COMP_WORDS=(nanocoder-memory ${line}); COMP_CWORD=${line.split(" ").length}; _nanocoder_memory; echo "\${COMPREPLY[*]}"`;
    expect(String(execFileSync("bash", ["-c", script]))).toContain(expected);
  });
});

describe.runIf(process.platform === "linux")("on a terminal", () => {
  it("config toggles and cycles", async () => {
    const box = sandbox();
    const steps = [
      ["strict", " "],
      ["off", "j"],
      ["> Token", "\r"],
      ["480", "q"],
    ];
    expect((await onTerminal(box, "config", steps)).status).toBe(0);
    expect(JSON.parse(box.read(box.preferences))).toEqual({
      semanticMemoryEnabled: false,
      semanticMemoryTokenBudget: 480,
    });
  });

  it("list wraps at 80 columns, in colour unless NO_COLOR is set", async () => {
    const box = sandbox();
    box.write(box.store, JSON.stringify([record(1, "several words ".repeat(20))]));
    expect((await onTerminal(box, "list", [])).screen).toContain("\u001b[36m");
    const { screen } = await onTerminal({ ...box, env: { ...box.env, NO_COLOR: "1" } }, "list", []);
    expect(screen).toMatch(/^([ -~]{1,80}\r\n){5}$/);
  });
});
