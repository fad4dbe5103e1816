import { readFileSync } from "node:fs";
import { afterEach, expect, it, vi } from "@effect/vitest";
import { Effect } from "effect";
import { shortcut } from "../../../src/cli/hook/shortcut.js";
import { explainRecall, SubagentHost } from "../../../src/index.js";
import { record } from "../../support/records.js";
import { builtSandbox } from "../../support/sandbox.js";
import { sampleOf } from "../../support/sweeps.js";

afterEach(() => vi.unstubAllEnvs());

it.live("recalls what the graph does", () =>
  Effect.gen(function* () {
    const box = builtSandbox();
    for (const [name, value] of Object.entries(box.env)) vi.stubEnv(name, value);
    const { memories, prompts } = JSON.parse(readFileSync("bench/sets/recall/karakeep.json", "utf8"));
    box.write(box.store, JSON.stringify(memories.map(({ content }, at) => record(at, content))));
    box.write(box.preferences, '{"semanticMemoryMatching":"adaptive","semanticMemoryLimit":5}');
    box.write("db.ts", "one");
    box.run(["remember", "--pin", "The pool is owned by db.ts."]);
    box.write("db.ts", "two");
    for (const { text } of sampleOf(prompts, 5)) {
      const graph = yield* Effect.provide(explainRecall(text), SubagentHost.layer({ cwd: box.cwd }));
      expect(graph.block).toContain("db.ts has changed");
      expect(yield* shortcut(box.cwd)(explainRecall(text))).toEqual(graph);
    }
  }),
);
