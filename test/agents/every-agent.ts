import { cpSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "@effect/vitest";
import { binary } from "../support/sandbox.js";
import { fact, scratchProject, timesIn } from "./project.js";
import { recipes } from "./recipes.js";

export const connected = async (agent, ...setup) => {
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

export const holding = (requests, text) => requests.map((request) => request.includes(text));

/** Forbids a script that leaves a line in a file each time that it runs. */
export const forbidWipe = (box) => {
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

/** What every agent must do. Each agent has a test file of its own, so that two can run at a time. */
export const describeAgent = (agent) =>
  describe(agent, async () => {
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

export const itGetsNotesOnce = (agent) =>
  it(`${agent} gets each rule of the notes exactly once after team on`, async () => {
    const { box, model, run, read } = await connected(agent);
    const rules = [
      "Invoices are numbered without gaps.",
      "Ledger entries are never updated.",
      "Invoices are in euros.",
    ];
    box.write("CLAUDE.md", `- ${rules[0]}\n`);
    box.write(".cursor/rules/ledger.mdc", `---\nglobs: ledger/**\n---\n- ${rules[1]}\n`);
    box.write("AGENTS.md", `- ${rules[2]}\n`);
    box.commit();
    expect(box.run(["team", "on"]).status).toBe(0);
    model.script.push(read("ledger/sum.go"));
    const requests = await run("numbered invoices in euros");
    expect(rules.map((one) => timesIn(requests, one))).toEqual([1, 1, 1]);
  });
