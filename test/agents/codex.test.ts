import { expect, it } from "@effect/vitest";
import { describeAgent, holding, itGetsNotesOnce } from "./every-agent.js";
import { scratchProject, timesIn } from "./project.js";
import { recipes } from "./recipes.js";

describeAgent("codex");
itGetsNotesOnce("codex");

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
