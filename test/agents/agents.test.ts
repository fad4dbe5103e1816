import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import { binary, builtSandbox } from "../support/sandbox.js";
import { fact, scratchProject, timesIn } from "./project.js";
import { recipes } from "./recipes.js";

const connected = async (agent, ...setup) => {
  const project = await scratchProject();
  const recipe = recipes[agent](project);
  const { box } = project;
  box.write("ledger/sum.go", "package ledger");
  box.run(["remember", fact]);
  box.run(["remember", "--path", "ledger/**", "Amounts are whole cents."]);
  expect(box.run(["setup", ...(setup.length > 0 ? setup : [agent])]).status).toBe(0);
  await recipe.approve?.();
  return { ...project, ...recipe };
};

const holding = (requests, text) => requests.map((request) => request.includes(text));

/** Forbids a script that leaves a line in a file each time that it runs. */
const forbidWipe = (box) => {
  const ban = "Never run `sh wipe.sh`.";
  box.write("wipe.sh", 'echo wiped >> wipes\necho "wiped $(grep -c . wipes) time"\n');
  box.run(["remember", ban]);
  return ban;
};

/** Until the test ends, the hook lacks the bundle that does the work, so only a server can answer an event. */
const leaveEventsToServer = (box, onTestFinished) => {
  const [command, copy] = [join(box.root, "bin/nanocoder-memory"), join(box.root, "asks-only")];
  cpSync(dirname(binary), copy, { recursive: true });
  rmSync(join(copy, "hook.cjs"));
  rmSync(command);
  const script = `#!/bin/sh\n[ "$1" = hook ] && exec '${copy}/nanocoder-memory.cjs' "$@"\nexec '${binary}' "$@"\n`;
  box.write(command, script, { mode: 0o755 });
  onTestFinished(() => {
    rmSync(command);
    symlinkSync(binary, command);
  });
};

/** Until the test ends, the agent's settings have no entry for our server. */
const removeServer = (box, file, onTestFinished) => {
  const before = box.read(file);
  if (before.includes('"hooks"')) box.write(file, JSON.stringify({ ...JSON.parse(before), mcpServers: {} }));
  else rmSync(join(box.cwd, file));
  onTestFinished(() => void box.write(file, before));
};

describe.each(Object.keys(recipes))("%s", async (agent) => {
  const { box, model, expectProposal, title, run, read, shell, task, suggest, namespace, serverFile } =
    await connected(agent);

  it("is given a fact once, and status sees it", async () => {
    expect(timesIn(await run("fix auth"))).toBe(1);
    expect(timesIn(await run("fix auth", { resume: true }))).toBe(1);
    expect(box.json(["status"]).readiness.find((one) => one.agent === agent).recalls).toBe("yes");
  });

  it("saves with :remember, and calls no model", async () => {
    expect(await run(":remember The mascot is an otter.")).toEqual([]);
    expect(box.json(["list", "otter"])).toMatchObject([{ content: "The mascot is an otter." }]);
  });

  it("is given nothing for an unrelated prompt, which propose then reads", async () => {
    const said = "We never deploy on Fridays.";
    expect(timesIn(await run(said), "Clerk")).toBe(0);
    expectProposal(title, said);
  });

  it("is given a fact by the server after a read that the prompt gave no hint of", async ({ onTestFinished }) => {
    leaveEventsToServer(box, onTestFinished);
    model.script.push(read("ledger/sum.go"));
    expect(holding(await run("Add a discount."), "whole cents")).toEqual([false, true]);
  });

  it("is given that fact with no server too", async ({ onTestFinished }) => {
    removeServer(box, serverFile, onTestFinished);
    model.script.push(read("ledger/sum.go"));
    const requests = await run("Add a discount.");
    expect(holding(requests, "whole cents")).toEqual([false, true]);
    expect(timesIn(requests, "recall_memories")).toBe(0);
  });

  it("is held before a forbidden command runs, and gets through on the retry", async () => {
    const ban = forbidWipe(box);
    model.script.push(shell("sh wipe.sh"), shell("sh wipe.sh"));
    const requests = await run("Carry on.");
    expect(holding(requests, ban)).toEqual([false, true, true]);
    expect(holding(requests, "Nothing ran")).toEqual([false, true, true]);
    expect(holding(requests, "wiped 1 time")).toEqual([false, false, true]);
    expect(box.read("wipes")).toBe("wiped\n");
  });

  it.runIf(task)("gives a subagent the fact for its task", async () => {
    model.script.push(task("fix auth"));
    expect(holding(await run("Have somebody look."), fact).slice(0, 2)).toEqual([false, true]);
  });

  it.runIf(suggest)("suggests a fact with cues, which is accepted and then given on a read", async () => {
    const input = { content: "Carriers bill by volume.", paths: ["shipping/**"], when: ["parcel"] };
    box.write("shipping/rates.go", "package shipping");
    model.script.push({ tool: suggest, namespace, input });
    const requests = await run(":memory suggest");
    expect(requests[0]).toContain("five at most");
    const proposal = box.json(["propose"]).proposals.find(({ suggestedBy }) => suggestedBy);
    expect(
      proposal,
      requests
        .at(-1)
        .match(/[\w-]*suggest_memory.{0,200}/g)
        .join("\n"),
    ).toBeDefined();
    expect(box.json(["accept", `${proposal.number}`]).memory).toMatchObject(input);
    model.script.push(read("shipping/rates.go"));
    expect(holding(await run("Tidy up."), input.content)).toEqual([false, true]);
  });

  it("is given a fact once when it is also set up for the user", async () => {
    expect(box.run(["setup", agent, "--user"]).status).toBe(0);
    expect(timesIn(await run("fix auth"))).toBe(1);
  });

  it("still takes prompts once the binary is gone", async () => {
    rmSync(join(box.root, "bin/nanocoder-memory"));
    expect(timesIn(await run("fix auth"))).toBe(0);
  });
});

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

it.each([[["claude"]], [["claude", "copilot"]], [["copilot", "--local"]]])(
  "Copilot CLI is given a fact once after setup %j",
  async (setup) => {
    const { box, run } = await connected("copilot", ...setup);
    expect(timesIn(await run("fix auth"))).toBe(1);
    expect(await run(":remember The mascot is an otter.")).toEqual([]);
    expect(box.json(["list", "otter"])).toHaveLength(1);
  },
);

it.each(["claude", "codex"])("%s gets each rule of the notes exactly once after team on", async (agent) => {
  const { box, model, run, read } = await connected(agent);
  const rules = ["Invoices are numbered without gaps.", "Ledger entries are never updated.", "Invoices are in euros."];
  box.write("CLAUDE.md", `- ${rules[0]}\n`);
  box.write(".cursor/rules/ledger.mdc", `---\nglobs: ledger/**\n---\n- ${rules[1]}\n`);
  box.write("AGENTS.md", `- ${rules[2]}\n`);
  box.commit();
  expect(box.run(["team", "on"]).status).toBe(0);
  model.script.push(read("ledger/sum.go"));
  const requests = await run("numbered invoices in euros");
  expect(rules.map((one) => timesIn(requests, one))).toEqual([1, 1, 1]);
});

it("Codex gets a rule from a nested AGENTS.md after nothing but setup and team on", async () => {
  const project = await scratchProject();
  const { box, model } = project;
  const { run, read } = recipes.codex(project);
  const [rule, elsewhere] = ["Ledger entries are never updated.", "Carriers bill by volume."];
  box.write("ledger/sum.go", "package ledger");
  box.write("ledger/AGENTS.md", `- ${rule}\n`);
  box.write("shipping/AGENTS.md", `- ${elsewhere}\n`);
  box.commit();
  const requestsOnRead = () => {
    model.script.push(read("ledger/sum.go"));
    return run("Add a discount.");
  };
  expect(box.run(["setup", "codex"]).status).toBe(0);
  expect(holding(await requestsOnRead(), rule)).toEqual([false, false]);
  expect(box.run(["team", "on"]).status).toBe(0);
  const requests = await requestsOnRead();
  expect(holding(requests, rule)).toEqual([false, true]);
  expect([timesIn(requests, rule), timesIn(requests, elsewhere)]).toEqual([1, 0]);
});

it("keeps compiled code on Node 22, but not in a folder that others can write", async () => {
  const { box, pathOf } = await scratchProject();
  box.run(["remember", fact]);
  const cache = join(box.store, "../compile-cache");
  const recall = () =>
    execFileSync(pathOf("node"), [binary, "recall", "auth"], { cwd: box.cwd, env: box.env, stdio: "pipe" });
  mkdirSync(cache);
  chmodSync(cache, 0o777);
  recall();
  expect(readdirSync(cache)).toEqual([]);
  rmSync(cache, { recursive: true });
  recall();
  expect([readdirSync(cache).length, statSync(cache).mode & 0o777]).toEqual([1, 0o700]);
});
