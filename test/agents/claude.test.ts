import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import { builtSandbox } from "../support/sandbox.js";
import { connected, describeAgent, forbidWipe, holding, itGetsNotesOnce } from "./every-agent.js";
import { timesIn } from "./project.js";

describeAgent("claude");
itGetsNotesOnce("claude");

describe("Claude Code", () => {
  it("reports no failed hook to a teammate who has the settings but no binary", async () => {
    const { box, model, run, read, task } = await connected("claude");
    rmSync(join(box.root, "bin/nanocoder-memory"));
    model.script.push(read("ledger/sum.go"), read("ledger/missing.go"), task("fix auth"));
    const args = ["--output-format", "stream-json", "--verbose", "--include-hook-events"];
    const { output } = await run("fix auth", { args });
    const outcomes = output
      .split("\n")
      .filter((line) => line.includes('"subtype":"hook_response"'))
      .map((line) => JSON.parse(line))
      .map(({ hook_event, outcome }) => `${hook_event}: ${outcome}`);
    const events = Object.keys(JSON.parse(box.read(".claude/settings.json")).hooks);
    expect(new Set(outcomes)).toEqual(new Set(events.map((event) => `${event}: success`)));
  });

  it("is given a fact again after a compaction, and after a prompt that another hook blocked", async () => {
    const { box, run } = await connected("claude");
    const blocker = { hooks: [{ type: "command", command: "! grep -q blocked || exit 2" }] };
    box.write(".claude/settings.local.json", JSON.stringify({ hooks: { UserPromptSubmit: [blocker] } }));
    expect(await run("fix auth, blocked")).toEqual([]);
    expect(timesIn(await run("fix auth", { resume: true }))).toBe(1);
    await run("/compact", { resume: true });
    expect(timesIn(await run("fix auth", { resume: true }))).toBe(1);
  });

  it("is held for both calls of one reply, and not for the retry", async () => {
    const { box, model, run, shell } = await connected("claude");
    forbidWipe(box);
    model.script.push([shell("sh wipe.sh a"), shell("sh wipe.sh b")], shell("sh wipe.sh a"));
    expect(holding(await run("Carry on."), "wiped 1 time")).toEqual([false, false, true]);
    expect(box.read("wipes")).toBe("wiped\n");
  });

  it("is given a fact on a read inside a linked worktree", async () => {
    const { box, model, run, read } = await connected("claude");
    box.commit();
    box.git("worktree", "add", "-q", ".worktrees/fix");
    model.script.push(read(".worktrees/fix/ledger/sum.go"));
    expect(holding(await run("Add a discount."), "whole cents")).toEqual([false, true]);
  });

  it("is given a teammate's fact after nothing but git pull", async () => {
    const { box, run } = await connected("claude");
    box.run(["team", "on"]);
    box.commit();
    const mate = builtSandbox();
    mate.git("pull", "-q", box.cwd, "main");
    mate.run(["team", "on"]);
    mate.run(["remember", "--team", "Deploys go out on Monday."]);
    mate.commit();
    expect(timesIn(await run("plan the deploys"), "on Monday")).toBe(0);
    box.git("pull", "-q", mate.cwd, "main");
    expect(timesIn(await run("plan the deploys"), "on Monday")).toBe(1);
  });

  it("recalls in a subfolder with --local, and status says that it does not without", async () => {
    const { box, run } = await connected("claude");
    const cwd = join(box.cwd, "ledger");
    const verdict = () => box.json(["status"], { cwd }).readiness[0];
    expect([timesIn(await run("fix auth", { cwd })), verdict().todo]).toEqual([0, expect.stringContaining("--local")]);
    box.run(["setup", "claude", "--remove"]);
    box.run(["setup", "claude", "--local"]);
    const requests = await run("fix auth", { cwd });
    expect([timesIn(requests), verdict().recalls, requests[0].includes("recall_memories")]).toEqual([1, "yes", true]);
  });
});
