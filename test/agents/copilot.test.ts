import { expect, it } from "@effect/vitest";
import { connected, describeAgent } from "./every-agent.js";
import { timesIn } from "./project.js";

describeAgent("copilot");

it.each([[["claude"]], [["claude", "copilot"]], [["copilot", "--local"]]])(
  "Copilot CLI is given a fact once after setup %j",
  async (setup) => {
    const { box, run } = await connected("copilot", ...setup);
    expect(timesIn(await run("fix auth"))).toBe(1);
    expect(await run(":remember The mascot is an otter.")).toEqual([]);
    expect(box.json(["list", "otter"])).toHaveLength(1);
  },
);
